// One file, so that the solver is compiled once.
import "./encoding";
import "./verdicts";
