// The user's work: a map with its history, and the searches chosen for it.
//
// A map is { rows, cols, costs, start, goal, rules, frame, name, builtin }. Cells are indexes into
// `costs`, row by row. A map in the history is never changed again.

export const WALL = 0;

const HISTORY_BYTES = 256 * 2 ** 20;
const HISTORY_STEPS = 200;

export const choice = (algorithm) => ({ algorithm, heuristic: null, weight: 1, max_nodes: null });
export const DEFAULT_SEARCHES = ["astar", "dijkstra", "astar", "greedy"].map(choice);

class Scene extends EventTarget {
  map = null;
  /** The first is watched; the others are compared. */
  searches = DEFAULT_SEARCHES;
  #past = [];
  #future = [];
  #isStrokeOpen = false;

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Changes fields of the map, as one step of the history. */
  change(fields) {
    this.#isStrokeOpen = false;
    this.#keep();
    this.#show({ ...this.map, ...fields });
  }

  /** Lets `edit` change the map in place. All edits until `endStroke` are one step. */
  stroke(edit) {
    if (!this.#isStrokeOpen) {
      this.#keep();
      this.map = { ...this.map, costs: this.map.costs.slice() };
      this.#isStrokeOpen = true;
    }
    edit(this.map);
    this.dispatchEvent(new Event("change"));
  }

  endStroke() {
    if (!this.#isStrokeOpen) return;
    this.#isStrokeOpen = false;
    this.dispatchEvent(new Event("settle"));
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  chooseSearches(searches) {
    this.searches = searches;
    this.#show(this.map);
  }

  chooseSearch(index, search) {
    this.chooseSearches(this.searches.with(index, search));
  }

  /** Takes a scene as the server sends it. */
  load({ shape: [rows, cols], costs, fields }, name, builtin = null) {
    const { start, goal, rules, frame, searches } = fields;
    if (searches.length > 0) {
      this.searches = searches.length > 1 ? searches : this.searches.with(0, searches[0]);
    }
    const ends = { start: start[0] * cols + start[1], goal: goal[0] * cols + goal[1] };
    this.change({
      rows,
      cols,
      costs: Float64Array.from(costs),
      ...ends,
      rules,
      frame,
      name,
      builtin,
    });
  }

  /** The scene as the server takes it. */
  message(searches = this.searches) {
    const { rows, cols, costs, start, goal, rules, frame } = this.map;
    const pair = (cell) => [Math.floor(cell / cols), cell % cols];
    const bytes = new Uint8Array(costs);
    return {
      shape: [rows, cols],
      costs: bytes.every((cost, cell) => cost === costs[cell]) ? bytes : costs,
      fields: { start: pair(start), goal: pair(goal), rules, frame, searches },
    };
  }

  #keep() {
    this.#future = [];
    if (!this.map) return;
    this.#past.push(this.map);
    const bytes = () => this.#past.reduce((sum, map) => sum + map.costs.byteLength, 0);
    while (this.#past.length > HISTORY_STEPS || bytes() > HISTORY_BYTES) this.#past.shift();
  }

  #travel(from, to) {
    this.#isStrokeOpen = false;
    if (from.length === 0) return;
    to.push(this.map);
    this.#show(from.pop());
  }

  #show(map) {
    this.map = map;
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new Event("settle"));
  }
}

export const scene = new Scene();
