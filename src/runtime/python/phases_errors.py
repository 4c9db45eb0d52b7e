from .illegal_move import IllegalMoveError

__all__ = ["IllegalMoveError"]
