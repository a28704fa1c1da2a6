// A pack has no pictures, so each terrain is dressed by what it does: a wall stands up, and a thicket has leaves.

import type { Camera } from "viewer/camera.js";
import type { TerrainMap } from "viewer/terrain-map.js";
import type { Cell, MapLayout } from "viewer/types.js";

/** Smaller cells stay plain. */
const DRESSED_PIXELS = 10;
const BLOCKS_MOVE = 1;
const BLOCKS_SIGHT = 2;

type Pen = CanvasRenderingContext2D;
/** It draws in a cell of size 1 about the origin. `roll` gives the same numbers below 1 for a cell each time. */
type Dressing = (pen: Pen, roll: () => number, color: string) => void;

const light = (share: number) => `rgb(255 255 235 / ${share})`;
const dark = (share: number) => `rgb(8 12 4 / ${share})`;

function rollsFor(column: number, row: number): () => number {
  let seed = Math.imul(column, 0x27d4eb2d) ^ Math.imul(row, 0x165667b1);
  return () => {
    seed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
    return (seed >>> 0) / 2 ** 32;
  };
}

function disc(pen: Pen, color: string, x: number, y: number, radius: number): void {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function box(pen: Pen, color: string, ...sides: [x: number, y: number, width: number, height: number]): void {
  pen.fillStyle = color;
  pen.fillRect(...sides);
}

const grass: Dressing = (pen, roll) => {
  disc(pen, roll() < 0.5 ? light(0.015) : dark(0.025), roll() * 0.3 - 0.15, roll() * 0.3 - 0.15, 0.33);
  if (roll() > 0.45) return;
  const [x, y] = [roll() * 0.6 - 0.3, roll() * 0.6 - 0.2];
  pen.strokeStyle = light(0.16);
  pen.lineWidth = 0.03;
  pen.beginPath();
  for (const lean of [-1, 0, 1]) {
    pen.moveTo(x + lean * 0.03, y);
    pen.lineTo(x + lean * 0.09, y - 0.14 + Math.abs(lean) * 0.03);
  }
  pen.stroke();
};

const masonry: Dressing = (pen, roll) => {
  for (let course = 0; course < 3; course++) {
    const [top, joint] = [course / 3 - 0.5, (course % 2 ? -0.2 : 0.15) + roll() * 0.1];
    box(pen, dark(roll() * 0.16), -0.5, top, joint + 0.5, 1 / 3);
    box(pen, light(0.14), -0.5, top, 1, 0.04);
    box(pen, dark(0.3), -0.5, top + 0.3, 1, 0.035);
    box(pen, dark(0.3), joint, top, 0.035, 0.3);
  }
};

const boulder: Dressing = (pen, _roll, color) => {
  disc(pen, dark(0.4), 0.04, 0.07, 0.42);
  disc(pen, color, 0, 0, 0.4);
  disc(pen, light(0.18), -0.07, -0.09, 0.27);
};

const fence: Dressing = (pen) => {
  for (const y of [-0.2, 0.12]) box(pen, dark(0.35), -0.46, y, 0.92, 0.1);
  for (const x of [-0.38, -0.07, 0.24]) {
    box(pen, dark(0.4), x + 0.03, -0.32, 0.14, 0.7);
    box(pen, light(0.35), x, -0.36, 0.14, 0.7);
  }
};

const leaves: Dressing = (pen, roll, color) => {
  for (let i = 0; i < 4; i++) {
    const [x, y] = [(i % 2) * 0.36 - 0.24 + roll() * 0.12, (i >> 1) * 0.34 - 0.24 + roll() * 0.12];
    disc(pen, dark(0.35), x + 0.03, y + 0.06, 0.24);
    disc(pen, color, x, y, 0.24);
    disc(pen, light(0.16), x - 0.05, y - 0.06, 0.14);
  }
};

const stones: Dressing = (pen, roll) => {
  for (let i = 0; i < 5; i++) {
    const [x, y, size] = [roll() * 0.64 - 0.32, roll() * 0.64 - 0.32, 0.05 + roll() * 0.07];
    disc(pen, dark(0.3), x + 0.02, y + 0.03, size);
    disc(pen, light(0.25), x, y, size);
  }
};

const ripples: Dressing = (pen, roll) => {
  for (const y of [-0.25, 0.15]) box(pen, light(0.22), roll() * 0.4 - 0.4, y + roll() * 0.1, 0.38, 0.04);
};

function dressingOf(
  { blocks, cost, effect }: MapLayout["terrains"][number],
  color: string,
  isHex: boolean,
): Dressing {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  if (blocks & BLOCKS_MOVE && blocks & BLOCKS_SIGHT) return isHex ? boulder : masonry;
  if (blue > green && blue > red + 30) return ripples;
  if (blocks & BLOCKS_MOVE) return fence;
  if (green > red && (blocks & BLOCKS_SIGHT || effect >= 0)) return leaves;
  return cost > 1000 || effect >= 0 ? stones : grass;
}

function dress(pen: Pen, left: number, top: number, size: number, paint: () => void): void {
  pen.save();
  pen.transform(size, 0, 0, size, left, top);
  paint();
  pen.restore();
}

export function drawScenery(camera: Camera, map: TerrainMap, colors: string[]): void {
  const { pen, width, height } = camera.surface;
  const size = map.layout.cellSize * camera.scale;
  if (size < DRESSED_PIXELS) return;
  const dressings = map.layout.terrains.map((terrain, id) => dressingOf(terrain, colors[id], map.isHex));
  const isWall = (cell: Cell) => map.contains(cell) && dressings[map.terrainAt(cell)] === masonry;
  const [first, last] = [
    map.cellAt(camera.pointAt(-size, -size)),
    map.cellAt(camera.pointAt(width + size, height + size)),
  ];
  for (let row = Math.max(first.row, 0); row <= Math.min(last.row, map.layout.height - 1); row++) {
    for (
      let column = Math.max(first.column, 0);
      column <= Math.min(last.column, map.layout.width - 1);
      column++
    ) {
      const [terrain, { x, y }] = [map.terrainAt({ column, row }), map.centre({ column, row })];
      dress(pen, camera.left(x), camera.top(y), size, () => {
        dressings[terrain](pen, rollsFor(column, row), colors[terrain]);
        if (isWall({ column, row })) return;
        if (isWall({ column, row: row - 1 })) box(pen, dark(0.35), -0.5, -0.5, 1, 0.2);
        if (isWall({ column: column - 1, row })) box(pen, dark(0.2), -0.5, -0.5, 0.1, 1);
      });
    }
  }
}

/** An open field has tufts at any zoom, so that the eye can tell when the camera moves. */
export function drawMeadow(camera: Camera): void {
  const { pen, width, height } = camera.surface;
  const step = 2 ** Math.ceil(Math.log2(44 / camera.scale));
  const [low, high] = [camera.pointAt(0, height), camera.pointAt(width, 0)];
  for (let row = Math.floor(low.y / step); row <= high.y / step + 1; row++) {
    for (let column = Math.floor(low.x / step); column <= high.x / step + 1; column++) {
      const paint = () => grass(pen, rollsFor(column, row), "");
      dress(pen, camera.left(column * step), camera.top(row * step), step * camera.scale, paint);
    }
  }
}
