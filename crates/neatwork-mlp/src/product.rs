//! Matrix products with the same bits on every CPU.
//!
//! Each cell adds its terms in order, and a lane holds a whole cell. So neither the width of a
//! vector nor the way that the work is cut up can change a bit.

use std::array;

use neatwork_math::{Lanes, MAX_WIDTH};

/// The rows that are summed side by side, so that none waits for its own last result.
const BLOCK: usize = 4;

/// What lies end to end in a matrix's numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    Rows,
    Columns,
}

/// A borrowed matrix that is not empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix<'a> {
    numbers: &'a [f32],
    rows: usize,
    columns: usize,
    order: Order,
}

impl<'a> Matrix<'a> {
    /// Rows of `columns` numbers, end to end.
    pub fn new(numbers: &'a [f32], columns: usize) -> Self {
        Self { numbers, rows: numbers.len() / columns, columns, order: Order::Rows }
    }

    pub fn transposed(self) -> Self {
        let order = if self.order == Order::Rows { Order::Columns } else { Order::Rows };
        Self { rows: self.columns, columns: self.rows, order, ..self }
    }
}

/// Adds `left` × `right` to `sums`, whose rows lie end to end.
#[inline(always)]
pub(crate) fn add_product<L: Lanes>(zero: L, sums: &mut [f32], left: Matrix, right: Matrix) {
    // The transposed product has the same cells, and may fill the lanes better.
    let ways =
        [(Order::Rows, left, right), (Order::Columns, right.transposed(), left.transposed())];
    let costs = ways.map(cost);
    let best = usize::from(costs[1] < costs[0]);
    if sums.len() as u64 * left.columns as u64 <= costs[best] {
        return multiply_plainly(sums, left, right);
    }
    let (order, left, right) = ways[best];
    multiply(zero, sums, order, left, right);
}

/// About the time that [`multiply`] takes, in scalar products.
fn cost((order, left, right): (Order, Matrix, Matrix)) -> u64 {
    // A vector that is moved a lane at a time must also wait for memory.
    const WAIT: u64 = 12;
    let (rows, terms, columns) = (left.rows as u64, left.columns as u64, right.columns as u64);
    let width = MAX_WIDTH as u64;
    let moving = |order| {
        let whole = if order == Order::Rows { columns / width } else { 0 };
        let singly = columns - whole * width;
        whole + singly + singly.div_ceil(width) * WAIT
    };
    rows * terms * columns.div_ceil(width) + terms * moving(right.order) + 2 * rows * moving(order)
}

/// For products too thin to repay the filling of lanes.
#[inline(always)]
fn multiply_plainly(sums: &mut [f32], left: Matrix, right: Matrix) {
    for row in 0..left.rows {
        let sums = &mut sums[row * right.columns..][..right.columns];
        let Span { start, step, .. } =
            Span::new(left.order, (left.rows, left.columns), (row, 0), 0);
        let factor = |term: usize| left.numbers[start + term * step];
        match right.order {
            Order::Rows => {
                for term in 0..right.rows {
                    let (factor, numbers) = (factor(term), &right.numbers[term * sums.len()..]);
                    sums.iter_mut().zip(numbers).for_each(|(sum, x)| *sum += factor * x);
                }
            }
            Order::Columns => {
                for (column, sum) in sums.iter_mut().enumerate() {
                    let numbers = right.numbers[column * right.rows..][..right.rows].iter();
                    *sum = numbers.enumerate().fold(*sum, |sum, (term, x)| sum + factor(term) * x);
                }
            }
        }
    }
}

/// Out of line, so that it is compiled once for each instruction set.
#[inline(never)]
fn multiply<L: Lanes>(zero: L, sums: &mut [f32], order: Order, left: Matrix, right: Matrix) {
    zero.vectorize(
        #[inline(always)]
        || {
            let (rows, columns) = (left.rows, right.columns);
            let mut strip = Vec::with_capacity(right.rows);
            for column in (0..columns).step_by(L::WIDTH) {
                let width = L::WIDTH.min(columns - column);
                strip.clear();
                for row in 0..right.rows {
                    let span = Span::new(right.order, (right.rows, columns), (row, column), width);
                    strip.push(span.load(zero, right.numbers));
                }
                let span = |row| Span::new(order, (rows, columns), (row, column), width);
                let blocked = rows - rows % BLOCK;
                for row in (0..blocked).step_by(BLOCK) {
                    add_rows::<L, BLOCK>(
                        sums,
                        array::from_fn(|at| span(row + at)),
                        left,
                        row,
                        &strip,
                    );
                }
                for row in blocked..rows {
                    add_rows(sums, [span(row)], left, row, &strip);
                }
            }
        },
    );
}

/// Adds to `spans` the products of `left`'s rows from `first` with a strip of columns.
#[inline(always)]
fn add_rows<L: Lanes, const N: usize>(
    numbers: &mut [f32],
    spans: [Span; N],
    left: Matrix,
    first: usize,
    strip: &[L],
) {
    let zero = strip[0].splat(0.0);
    let mut sums = [zero; N];
    for at in 0..N {
        sums[at] = spans[at].load(zero, numbers);
    }
    match left.order {
        Order::Rows => {
            let mut rows = [&left.numbers[..strip.len()]; N];
            for (at, row) in rows.iter_mut().enumerate() {
                *row = &left.numbers[(first + at) * left.columns..][..strip.len()];
            }
            for term in 0..strip.len() {
                for at in 0..N {
                    sums[at] = sums[at] + strip[term] * rows[at][term];
                }
            }
        }
        Order::Columns => {
            for (term, &vector) in strip.iter().enumerate() {
                let factors = &left.numbers[term * left.rows + first..][..N];
                for at in 0..N {
                    sums[at] = sums[at] + vector * factors[at];
                }
            }
        }
    }
    for at in 0..N {
        spans[at].store(sums[at], numbers);
    }
}

/// Where up to a vector's worth of one row lies.
#[derive(Clone, Copy)]
struct Span {
    start: usize,
    step: usize,
    width: usize,
}

impl Span {
    #[inline(always)]
    fn new(
        order: Order,
        shape: (usize, usize),
        (row, column): (usize, usize),
        width: usize,
    ) -> Self {
        match order {
            Order::Rows => Self { start: row * shape.1 + column, step: 1, width },
            Order::Columns => Self { start: column * shape.0 + row, step: shape.0, width },
        }
    }

    #[inline(always)]
    fn load<L: Lanes>(self, zero: L, numbers: &[f32]) -> L {
        if (self.step, self.width) == (1, L::WIDTH) {
            let mut vector = zero;
            vector.lanes_mut().copy_from_slice(&numbers[self.start..][..L::WIDTH]);
            return vector;
        }
        let mut lanes = zero;
        for (at, lane) in lanes.lanes_mut()[..self.width].iter_mut().enumerate() {
            *lane = numbers[self.start + at * self.step];
        }
        lanes
    }

    #[inline(always)]
    fn store<L: Lanes>(self, vector: L, numbers: &mut [f32]) {
        if (self.step, self.width) == (1, L::WIDTH) {
            return numbers[self.start..][..L::WIDTH].copy_from_slice(vector.lanes());
        }
        let lanes = vector;
        for (at, &lane) in lanes.lanes()[..self.width].iter().enumerate() {
            numbers[self.start + at * self.step] = lane;
        }
    }
}

#[cfg(test)]
mod tests {
    use neatwork_math::{Kernel, Seed, Simd};

    use super::*;

    struct Product<'a>(&'a mut [f32], Matrix<'a>, Matrix<'a>);

    impl Kernel for Product<'_> {
        type Output = ();

        #[inline(always)]
        fn run<L: Lanes>(self, zero: L) {
            add_product(zero, self.0, self.1, self.2);
        }
    }

    #[test]
    fn every_shape_and_order_gives_the_bits_of_three_plain_loops() {
        let mut rng = Seed(1).rng();
        for _ in 0..300 {
            let [rows, terms, columns] = [0; 3].map(|_| *rng.pick(&[1, 3, 4, 16, 17, 50]).unwrap());
            let [left, right, start] = [rows * terms, terms * columns, rows * columns]
                .map(|count| Vec::from_iter((0..count).map(|_| rng.normal())));
            let mut matrix = |numbers, rows, columns| match rng.chance(0.5) {
                true => (Matrix::new(numbers, columns), [columns, 1]),
                false => (Matrix::new(numbers, rows).transposed(), [1, rows]),
            };
            let ((a, [a_row, a_term]), (b, [b_term, b_column])) =
                (matrix(&left, rows, terms), matrix(&right, terms, columns));
            let mut expected = start.clone();
            for (cell, sum) in expected.iter_mut().enumerate() {
                for term in 0..terms {
                    *sum += left[cell / columns * a_row + term * a_term]
                        * right[term * b_term + cell % columns * b_column];
                }
            }
            for simd in [Simd::Auto, Simd::Baseline, Simd::Off] {
                let mut sums = start.clone();
                simd.run(Product(&mut sums, a, b));
                assert_eq!(sums, expected, "{rows} by {terms} by {columns}, {simd:?}");
            }
        }
    }
}
