//! Path search, against a worked example.

use neatwork_baselines::{Path, Steps, Terrain};

#[test]
fn earth_sand_and_water() {
    let kinds: [(f64, &[(i32, i32)]); 3] = [
        (1.0, &[(3, 2), (3, 3)]),
        (3.0, &[(1, 1), (2, 1), (3, 1), (2, 2)]),
        (10.0, &[(1, 2), (1, 3), (2, 3)]),
    ];
    let terrain = Terrain::new(
        kinds.into_iter().flat_map(|(cost, cells)| cells.iter().map(move |&cell| (cell, cost))),
        Steps::Four,
    );
    let (visited, path) = terrain.breadth_first((3, 1), (1, 3));
    assert_eq!(visited, [(3, 1), (2, 1), (3, 2), (1, 1), (2, 2), (3, 3), (1, 2)]);
    assert_eq!(
        path,
        Some(Path { cells: vec![(3, 1), (2, 1), (1, 1), (1, 2), (1, 3)], cost: 26.0 })
    );
    assert_eq!(
        (terrain.cheapest((3, 1), (1, 3)).unwrap().cost, terrain.costs_from((3, 1))[&(1, 3)]),
        (22.0, 22.0)
    );
    assert_eq!(
        (terrain.cheapest((3, 1), (9, 9)), terrain.breadth_first((9, 9), (1, 1)).1),
        (None, None)
    );
}
