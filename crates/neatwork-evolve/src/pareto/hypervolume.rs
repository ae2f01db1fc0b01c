//! The usual measure of a front's quality.

/// The volume that the points dominate, down to `reference`. More is better in every objective, so
/// negate both to measure a front that was minimised. Points that are not beyond the reference in
/// every objective add nothing.
///
/// It is exact, and N points in M objectives take O(N^(M−1) log N) time.
///
/// ```
/// assert_eq!(neatwork_evolve::hypervolume(&[[3.0, 1.0], [1.0, 2.0]], &[0.0, 0.0]), 4.0);
/// ```
pub fn hypervolume(points: &[impl AsRef<[f64]>], reference: &[f64]) -> f64 {
    let is_beyond = |point: &&[f64]| {
        point.len() == reference.len() && point.iter().zip(reference).all(|(x, least)| x > least)
    };
    volume(points.iter().map(AsRef::as_ref).filter(is_beyond).collect(), reference)
}

/// Cuts the volume into slices along the reference's last objective.
fn volume(mut points: Vec<&[f64]>, reference: &[f64]) -> f64 {
    let Some((&floor, rest)) = reference.split_last() else { return 0.0 };
    let last = rest.len();
    points.sort_by(|a, b| b[last].total_cmp(&a[last]));
    let (mut total, mut width) = (0.0, 0.0);
    for (index, point) in points.iter().enumerate() {
        if let [least] = rest {
            width = f64::max(width, point[0] - least);
        }
        let bottom = points.get(index + 1).map_or(floor, |next| next[last]);
        if bottom < point[last] {
            let area = match rest {
                [] => 1.0,
                [_] => width,
                _ => volume(points[..=index].into(), rest),
            };
            total += area * (point[last] - bottom);
        }
    }
    total
}
