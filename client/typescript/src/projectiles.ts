import type { Point } from "./map.js";
import { nameIn, placeIn, rowsOf } from "./rows.js";
import type { State } from "./state.js";

/** An attack or an ability in flight. The point is where it is. */
export interface Projectile extends Point {
  /** It names the projectile for its whole flight. Under fog it may change while the source is out of sight. */
  key: string;
  launchTick: number;
  /** A unit's id, or 0 if that is unseen. */
  source: number;
  /** The name of the source's unit type at the launch. */
  sourceType: string;
  /** A unit's id, or 0 if it flies to a point or to a unit that is unseen. */
  target: number;
  /** There is none for an attack. */
  ability?: string;
  /** Its point, or where its target last stood. Fog hides that of an enemy's projectile. */
  goal?: Point;
}

export function projectilesIn(state: State): Projectile[] {
  return rowsOf(state, "projectiles", "launch_tick").map((cell) => {
    const goal = { xThousandths: cell("goal_x"), yThousandths: cell("goal_y") };
    const isHidden = !goal.xThousandths && !goal.yThousandths && state.hasSecrets(cell("source"));
    return {
      key: ["launch_tick", "source", "order"].map(cell).join("/"),
      launchTick: cell("launch_tick"),
      source: cell("source"),
      sourceType: nameIn(state.catalog.unitTypes, cell("source_type")),
      target: cell("target"),
      ability: cell("ability") < 0 ? undefined : nameIn(state.catalog.abilities, cell("ability")),
      ...placeIn(cell),
      goal: isHidden ? undefined : goal,
    };
  });
}
