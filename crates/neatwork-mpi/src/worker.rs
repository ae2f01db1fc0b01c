//! Every rank but 0: one thread passes messages, and the others score.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    process,
    sync::{Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use neatwork::{Trial, net::Network};

use crate::{
    message::{Fault, Member, Order, Reply, Scores, encode, take},
    post::{Post, Rank, patience},
    scorer::{Scorer, Seat},
};

pub fn serve(mut post: Post, scorer: &dyn Scorer, threads: usize) -> ! {
    let ((orders, inbox), (outbox, replies)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    let inbox = Mutex::new(inbox);
    let work = || {
        let (mut seat, mut members) = (None, Vec::new());
        while let Some(order) = inbox.lock().ok().and_then(|inbox| inbox.recv().ok()) {
            let _ = outbox.send(encode(&score(scorer, &mut seat, &mut members, &order)));
        }
    };
    thread::scope(|scope| {
        (0..threads).for_each(|_| _ = scope.spawn(work));
        post.send(Rank::LEADER, &encode(&Reply::Ready { threads }));
        let in_hand = pass_messages(&mut post, orders, &replies);
        post.send(Rank::LEADER, &encode(&Reply::Left));
        // Should MPI hang as it ends, the launcher takes this exit as its cue to end the job.
        let (ended, watch) = mpsc::channel::<()>();
        scope.spawn(move || {
            if watch.recv_timeout(Duration::from_secs(20)) == Err(mpsc::RecvTimeoutError::Timeout) {
                process::exit(1)
            }
        });
        drop((post, ended));
        // Idle threads are left to drop their states. A busy one might never finish.
        if in_hand > 0 {
            process::exit(0);
        }
    });
    process::exit(0)
}

/// Returns when it is told to leave, with the number of parcels that are still being scored.
fn pass_messages(
    post: &mut Post,
    orders: mpsc::Sender<Vec<u8>>,
    replies: &mpsc::Receiver<Vec<u8>>,
) -> usize {
    let (mut in_hand, mut waiting) = (0, Instant::now());
    loop {
        if let Some((_, order)) = post.try_receive() {
            if let Order::Leave = take(&mut &order[..]) {
                return in_hand;
            }
            in_hand += usize::from(orders.send(order).is_ok());
        } else if let Ok(reply) = replies.recv_timeout(patience(waiting)) {
            post.send(Rank::LEADER, &reply);
            (in_hand, waiting) = (in_hand - 1, Instant::now());
        }
    }
}

fn score<'a>(
    scorer: &'a dyn Scorer,
    seat: &mut Option<Seat<'a>>,
    members: &mut Vec<(Network, Trial)>,
    mut order: &[u8],
) -> Reply {
    let Order::Score(label, terms) = take(&mut order) else { return Reply::Left };
    let (mut started, mut results) = (Instant::now(), Vec::new());
    let ended = catch_unwind(AssertUnwindSafe(|| {
        // It is taken out meanwhile, so that a state that a panic has broken is not used again.
        let mut own = seat.take().unwrap_or_else(|| scorer.seat());
        started = Instant::now();
        let ended = own(&terms, unpack(order, members), &mut results);
        *seat = Some(own);
        ended.map_err(|error| Fault::Error(error.to_string()))
    }));
    let fault = ended.unwrap_or_else(|payload| Err(Fault::Panic(message_of(&*payload)))).err();
    Reply::Scored(label, Scores { results, fault, time: started.elapsed() })
}

/// Reads networks over those in `members`, whose buffers they reuse.
fn unpack<'a>(
    mut bytes: &[u8],
    members: &'a mut Vec<(Network, Trial)>,
) -> &'a mut [(Network, Trial)] {
    let mut count = 0;
    while !bytes.is_empty() {
        let (trial, member): (Trial, Member) = take(&mut bytes);
        if count == members.len() {
            members.push((Network::default(), trial));
        }
        members[count].0.rewire(|wiring| member.wire(wiring));
        members[count].1 = trial;
        count += 1;
    }
    &mut members[..count]
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload
        .downcast_ref::<&str>()
        .copied()
        .or(payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("it gave no message").into()
}
