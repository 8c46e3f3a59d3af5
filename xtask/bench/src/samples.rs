/// Repeated measurements of one thing.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn push(&mut self, value: f64) {
        self.0.insert(self.0.partition_point(|other| *other < value), value);
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn median(&self) -> f64 {
        (self.0[(self.count() - 1) / 2] + self.0[self.count() / 2]) / 2.0
    }

    /// The least and the greatest.
    pub fn range(&self) -> (f64, f64) {
        (self.0[0], self.0[self.count() - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_value_or_lies_between_the_two() {
        let mut samples = Samples::default();
        [9.0, 1.0, 2.0].into_iter().for_each(|value| samples.push(value));
        assert_eq!((samples.median(), samples.range()), (2.0, (1.0, 9.0)));
        samples.push(4.0);
        assert_eq!(samples.median(), 3.0);
    }
}
