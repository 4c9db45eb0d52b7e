export { IllegalMoveError } from "./illegal-move.js";
