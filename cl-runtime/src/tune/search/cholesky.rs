//! The little linear algebra that the model needs.

/// The lower triangular factor `L` of a symmetric positive definite matrix, grown row by row.
#[derive(Default)]
pub(super) struct Cholesky {
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// Extends the matrix by a row: the entries left of the diagonal, and the one on it.
    pub fn push(&mut self, mut row: Vec<f64>, diagonal: f64) {
        self.solve(&mut row);
        // Rounding must not turn a nearly singular matrix into NaNs.
        row.push((diagonal - dot(&row, &row)).max(1e-12).sqrt());
        self.rows.push(row);
    }

    /// Replaces `b` with the `x` for which `L x = b`.
    pub fn solve(&self, b: &mut [f64]) {
        for (i, row) in self.rows.iter().enumerate() {
            b[i] = (b[i] - dot(&row[..i], &b[..i])) / row[i];
        }
    }

    /// The logarithm of the whole matrix's determinant.
    pub fn log_determinant(&self) -> f64 {
        self.rows.iter().enumerate().map(|(i, row)| 2.0 * row[i].ln()).sum()
    }
}

/// Four running sums, so that the additions overlap.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..len].as_chunks::<4>(), b[..len].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1], sums[2] + a[2] * b[2], sums[3] + a[3] * b[3]];
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
