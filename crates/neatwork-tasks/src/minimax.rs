//! Perfect play in small two-player games.

/// A position of a game in which two players take turns, and one's gain is the other's loss.
pub trait Game: Sized {
    /// The positions that the player to move can bring about.
    fn successors(&self) -> impl Iterator<Item = Self>;

    /// If the game is over, what it is worth to the player who would move next.
    fn result(&self) -> Option<i32>;
}

/// What a position is worth to the player to move, by minimax with alpha-beta pruning.
pub fn minimax(position: &impl Game) -> i32 {
    fn search(position: &impl Game, mut alpha: i32, beta: i32) -> i32 {
        if let Some(result) = position.result() {
            return result;
        }
        for next in position.successors() {
            alpha = alpha.max(-search(&next, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
    search(position, -i32::MAX, i32::MAX)
}
