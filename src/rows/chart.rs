//! One column of numbers, ready to be drawn.

use super::{Rows, number};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// Each row that has a number, with that number.
    pub points: Vec<(usize, f64)>,
    /// Round values that span the points and zero, from the lowest.
    pub ticks: Vec<f64>,
}

impl Series {
    /// Of more than `most` points, each stretch keeps its lowest and its highest, so that no peak is lost.
    pub fn of(rows: &Rows, order: &[usize], column: usize, most: usize) -> Self {
        let all: Vec<_> =
            order.iter().filter_map(|row| Some((*row, number(rows.cell(*row, column).trim())?))).collect();
        let (low, high) = all.iter().fold((0.0, 0.0), |(low, high), (_, value)| (value.min(low), value.max(high)));
        if all.len() <= most {
            return Self { points: all, ticks: ticks(low, high, 4) };
        }
        let mut points = Vec::new();
        for stretch in all.chunks(all.len().div_ceil(most / 2)) {
            let by_value = |one: &usize, other: &usize| stretch[*one].1.total_cmp(&stretch[*other].1);
            let lowest = (0..stretch.len()).min_by(by_value).unwrap_or(0);
            let highest = (0..stretch.len()).max_by(by_value).unwrap_or(0);
            points.extend([stretch[lowest.min(highest)], stretch[lowest.max(highest)]]);
        }
        Self { points, ticks: ticks(low, high, 4) }
    }

    /// From 0 at the lowest tick to 1 at the highest.
    pub fn share(&self, value: f64) -> f64 {
        let (low, high) = self.ticks.first().zip(self.ticks.last()).map_or((0.0, 1.0), |(low, high)| (*low, *high));
        (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0)
    }
}

/// Multiples of 1, 2 or 5 times a power of ten that reach from `low` to `high` in about `steps`.
pub fn ticks(low: f64, high: f64, steps: usize) -> Vec<f64> {
    let rough = if high > low { high / steps as f64 - low / steps as f64 } else { 1.0 };
    let power = (rough.log10().floor() as i32).max(-300);
    // Dividing by a power of ten gives 0.3, where multiplying by 0.1 does not.
    let scaled = |units: f64| if power < 0 { units / 10_f64.powi(-power) } else { units * 10_f64.powi(power) };
    let unit = [1.0, 2.0, 5.0].into_iter().find(|unit| scaled(*unit) >= rough).unwrap_or(10.0);
    let first = (low / scaled(unit)).floor() as i64;
    let last =
        ((high / scaled(unit)).ceil() as i64).clamp(first.saturating_add(1), first.saturating_add(2 * steps as i64));
    (first..=last).map(|step| scaled(step as f64 * unit).clamp(f64::MIN, f64::MAX)).collect()
}
