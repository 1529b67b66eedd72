// The page's record of one robot's drive, which the server carries out.

import { ask } from "../app/server.js";
import { scene } from "../map/scene.js";

let edits = 0;
scene.addEventListener("change", () => (edits += 1));

const termsOf = ({ rows, cols, start, goal, rules, name }, range) =>
  JSON.stringify([rows, cols, start, goal, rules, name, range]);

export class Trip {
  trail = [];
  /** The cells that each planner expanded, for every plan so far. */
  plans = [];
  totals = { repair: 0, afresh: 0 };
  #terms;
  #editsSent = edits;

  static async begin(range, replaces) {
    const trip = new Trip(scene.map, range);
    trip.#take(await ask("robot/start", { scene: scene.message([]), range, replaces }));
    return trip;
  }

  constructor(map, range) {
    Object.assign(this, { rows: map.rows, cols: map.cols, goal: map.goal });
    this.knownWalls = new Uint8Array(map.costs.length);
    this.#terms = termsOf(map, range);
  }

  get position() {
    return this.trail.at(-1);
  }

  get hasArrived() {
    return this.position === this.goal;
  }

  /** Whether driving on can lead anywhere: along the plan, or by finishing it. */
  get canGoOn() {
    return this.path.length > 1 || this.stopped.repair;
  }

  fits({ rows, cols }) {
    return rows === this.rows && cols === this.cols;
  }

  /** Painted cells are the robot's to discover. Any other change calls for a new trip. */
  suits(map, range) {
    return this.#terms === termsOf(map, range);
  }

  abandon() {
    this.#terms = null;
  }

  async advance(moves) {
    const world = this.#editsSent === edits ? null : scene.message([]);
    this.#editsSent = edits;
    this.#take(await ask("robot/drive", { trip: this.id, moves, scene: world }));
  }

  #take({ trip, visited, walls, gaps, path, plan }) {
    Object.assign(this, { id: trip, path });
    this.trail.push(...visited);
    for (const cell of walls) this.knownWalls[cell] = 1;
    for (const cell of gaps) this.knownWalls[cell] = 0;
    if (plan) {
      const { repair, afresh } = plan;
      this.plans.push({ repair: repair.expanded, afresh: afresh.expanded });
      this.totals.repair += repair.expanded;
      this.totals.afresh += afresh.expanded;
      this.freshPath = plan.fresh_path;
      this.costs = { repair: repair.cost, afresh: afresh.cost };
      this.stopped = { repair: repair.stopped, afresh: afresh.stopped };
      this.worked = { repair: this.#maskOf(repair.cells), afresh: this.#maskOf(afresh.cells) };
    }
  }

  #maskOf(cells) {
    const mask = new Uint8Array(this.knownWalls.length);
    for (const cell of cells) mask[cell] = 1;
    return mask;
  }
}
