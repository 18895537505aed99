//! Inclusion–exclusion over the obstacles.
//!
//! Let first(p) be the paths that reach p and touch no obstacle before it. Every other path to p touches some
//! first obstacle q, so
//!
//! ```text
//! first(p) = free(start, p) − Σ first(q) · free(q, p)
//! ```
//!
//! where `free` ignores obstacles. The count is first(goal). This file takes one point at a time, in any ring;
//! [`clusters`] takes neighbouring points together, which pays when the numbers are huge.

pub mod clusters;
mod reflection;

use crate::arith::ring::BinomialRing;
use crate::board::{Board, Point};
use crate::progress::Meter;
use reflection::Mirrors;

/// A board as the recurrence sees it. Its start and goal must be open.
pub struct Stops {
    /// The obstacles in order, and then the goal.
    points: Vec<Point>,
    mirrors: Option<Mirrors>,
}

impl Stops {
    pub fn new(board: &Board) -> Self {
        Self { points: board.obstacles().chain([board.goal_point()]).collect(), mirrors: Mirrors::of(board) }
    }

    #[inline(always)]
    pub fn count<R: BinomialRing>(&self, ring: &R, meter: Meter) -> R::Element {
        let mut first: Vec<R::Element> = Vec::with_capacity(self.points.len());
        let mut behind = vec![0; self.points.len()];
        for (index, &to) in self.points.iter().enumerate() {
            // Listed without a branch, since which earlier rows' points lie to the left cannot be predicted.
            let mut found = 0;
            for (earlier, from) in self.points[..index].iter().enumerate() {
                behind[found] = earlier;
                found += usize::from(from.y <= to.y);
            }
            let mut arrivals = self.free(ring, Point::START, to);
            for &earlier in &behind[..found] {
                ring.sub_from(
                    &mut arrivals,
                    &ring.mul(&first[earlier], &self.free(ring, self.points[earlier], to)),
                );
            }
            first.push(arrivals);
            meter.part((2 * index + 1) as f64 / (self.points.len() as f64).powi(2)).finish();
        }
        first.pop().expect("the goal is a stop")
    }

    /// The paths between two points that stay inside the band.
    #[inline(always)]
    fn free<R: BinomialRing>(&self, ring: &R, from: Point, to: Point) -> R::Element {
        let (down, right) = (to.x - from.x, to.y - from.y);
        let Some(mirrors) = self.mirrors else { return ring.choose(down, right) };
        let (steps, mut sum) = (down + right, ring.zero());
        for down in mirrors.images(false, from, to) {
            ring.add_to(&mut sum, &ring.choose(down, steps - down));
        }
        for down in mirrors.images(true, from, to) {
            ring.sub_from(&mut sum, &ring.choose(down, steps - down));
        }
        sum
    }
}
