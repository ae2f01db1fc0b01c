//! Every rank but 0: one thread passes messages, and the others score.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    process,
    sync::{Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use neatwork::{
    Trial,
    core::Evaluation,
    evolve::{Batch, Evaluator, Failure},
};
use serde::de::DeserializeOwned;

use crate::{
    factory::Factory,
    message::{Fault, Label, Order, Reply, Scores, Terms, encode, take},
    transport::{Rank, Transport, patience},
};

/// Members to score, still encoded.
struct Parcel {
    label: Label,
    terms: Terms,
    members: Vec<u8>,
}

pub fn serve<G: DeserializeOwned>(
    mut transport: Transport,
    factory: &dyn Factory<G>,
    threads: usize,
) -> ! {
    let ((parcels, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
    let inbox = Mutex::new(inbox);
    let work = || {
        let mut evaluator = None;
        while let Some(parcel) = inbox.lock().ok().and_then(|inbox| inbox.recv().ok()) {
            let _ = outbox.send(encode(&score(factory, &mut evaluator, parcel)));
        }
    };
    thread::scope(|scope| {
        (0..threads).for_each(|_| _ = scope.spawn(work));
        transport.send(Rank::LEADER, &encode(&Reply::Ready { threads }));
        let in_hand = pass_messages(&mut transport, parcels, &replies);
        transport.send(Rank::LEADER, &encode(&Reply::Left));
        // Should MPI hang as it ends, the launcher takes this exit as its cue to end the job.
        let (ended, watch) = mpsc::channel::<()>();
        scope.spawn(move || {
            if watch.recv_timeout(Duration::from_secs(20)) == Err(mpsc::RecvTimeoutError::Timeout) {
                process::exit(1)
            }
        });
        drop((transport, ended));
        // Idle threads are left to drop their states. A busy one might never finish.
        if in_hand > 0 {
            process::exit(0);
        }
    });
    process::exit(0)
}

/// Returns when it is told to leave, with the number of parcels that are still being scored.
fn pass_messages(
    transport: &mut Transport,
    parcels: mpsc::Sender<Parcel>,
    replies: &mpsc::Receiver<Vec<u8>>,
) -> usize {
    let (mut in_hand, mut waiting) = (0, Instant::now());
    loop {
        if let Some((_, order)) = transport.try_receive() {
            let mut rest = &order[..];
            let Order::Score(label, terms) = take(&mut rest) else { return in_hand };
            let parcel = Parcel { label, terms: *terms, members: rest.into() };
            in_hand += usize::from(parcels.send(parcel).is_ok());
        } else if let Ok(reply) = replies.recv_timeout(patience(waiting)) {
            transport.send(Rank::LEADER, &reply);
            (in_hand, waiting) = (in_hand - 1, Instant::now());
        }
    }
}

/// `cached` is the thread's evaluator, with the terms that it was made for.
fn score<'a, G: DeserializeOwned>(
    factory: &'a dyn Factory<G>,
    cached: &mut Option<(Terms, Box<dyn Evaluator<G> + 'a>)>,
    Parcel { label, terms, members }: Parcel,
) -> Reply {
    let (mut started, mut results) = (Instant::now(), Vec::new());
    let ended = catch_unwind(AssertUnwindSafe(|| {
        // It is taken out meanwhile, so that a state that a panic has broken is not used again.
        let mut evaluator = match cached.take() {
            Some((known, evaluator)) if known == terms => evaluator,
            _ => factory.make(&terms)?,
        };
        started = Instant::now();
        let ended = score_all(&mut *evaluator, &members, &mut results);
        *cached = Some((terms, evaluator));
        ended
    }));
    let fault = match ended {
        Ok(ended) => ended.err().map(|error| Fault::Error(error.to_string())),
        Err(payload) => Some(Fault::Panic(message_of(&*payload))),
    };
    Reply::Scored(label, Scores { results, fault, time: started.elapsed() })
}

fn score_all<G: DeserializeOwned>(
    evaluator: &mut dyn Evaluator<G>,
    mut bytes: &[u8],
    results: &mut Vec<Evaluation>,
) -> Result<(), Failure> {
    let members =
        std::iter::from_fn(|| (!bytes.is_empty()).then(|| take::<(Trial, G)>(&mut bytes)));
    let (trials, genomes): (Vec<Trial>, Vec<G>) = members.unzip();
    while results.len() < genomes.len() {
        let (first, mut part) = (results.len(), Vec::new());
        let ended = evaluator.evaluate(&Batch::new(&genomes[first..], &trials[first..]), &mut part);
        if part.len() > genomes.len() - first || part.is_empty() && ended.is_ok() {
            let (expected, actual) = (genomes.len() - first, part.len());
            return Err(neatwork::evolve::Error::Count { expected, actual }.into());
        }
        results.append(&mut part);
        ended?;
    }
    Ok(())
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let text = payload
        .downcast_ref::<&str>()
        .copied()
        .or(payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("it gave no message").into()
}
