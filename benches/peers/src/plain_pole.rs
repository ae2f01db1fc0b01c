//! The double pole as a textbook writes it: one episode at a time, in double precision.

type State = [f64; 6];

fn rates(force: f64, state: State) -> State {
    let (mut push, mut mass) = (force, 1.0);
    let poles = [(0.1, 0.5, state[2], state[3]), (0.01, 0.05, state[4], state[5])].map(
        |(m, l, angle, spin)| {
            let (sin, cos) = f64::sin_cos(angle);
            let pull = 0.000_002 * spin / (m * l) - 9.8 * sin;
            push += m * l * spin * spin * sin + 0.75 * m * cos * pull;
            mass += m * (1.0 - 0.75 * cos * cos);
            (l, cos, pull)
        },
    );
    let cart = push / mass;
    let [long, short] = poles.map(|(l, cos, pull)| -0.75 * (cart * cos + pull) / l);
    [state[1], cart, state[3], long, state[5], short]
}

fn runge_kutta(force: f64, state: State) -> State {
    let moved = |rates: State, time: f64| std::array::from_fn(|i| state[i] + time * rates[i]);
    let k1 = rates(force, state);
    let k2 = rates(force, moved(k1, 0.005));
    let k3 = rates(force, moved(k2, 0.005));
    let k4 = rates(force, moved(k3, 0.01));
    moved(std::array::from_fn(|i| k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]), 0.01 / 6.0)
}

/// The actions that `policy` survives, of at most `limit`.
pub fn balance(limit: u64, mut policy: impl FnMut(&State) -> f64) -> u64 {
    let mut state = [0.0, 0.0, 0.07, 0.0, 0.0, 0.0];
    let fails = |_: &u64| {
        let inputs = std::array::from_fn(|i| state[i] / [4.8, 2.0, 0.52, 2.0, 0.52, 2.0][i]);
        let force = 20.0 * (policy(&inputs) - 0.5);
        state = runge_kutta(force, runge_kutta(force, state));
        state[0].abs() > 2.4 || state[2].abs().max(state[4].abs()) > 36f64.to_radians()
    };
    (0..limit).find(fails).unwrap_or(limit)
}
