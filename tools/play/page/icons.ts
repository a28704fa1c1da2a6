/** Outlines in a square of 24. A definition chooses one with `meta.icon`. */
export const ICONS = {
  axe: "M4 21L16 6M13 3l8 6c0 4-2 6-5 7l-1-5-5-2c0-3 1-5 3-6z",
  bolt: "M13 2L5 14h6l-1 8 9-13h-7z",
  bow: "M4 5c9-1 16 6 15 15zM4 20L20 4M15 4h5v5",
  chest: "M3 9a4 4 0 0 1 4-4h10a4 4 0 0 1 4 4v10H3zM3 11h18M12 10v4",
  cross: "M9 4h6v5h5v6h-5v5H9v-5H4V9h5z",
  crown: "M5 17L3 6l5 4 4-6 4 6 5-4-2 11zM5 20h14",
  dagger: "M12 2l3 5v8H9V7zM6 15h12M12 15v7",
  drop: "M12 3c3 5 6 8 6 12a6 6 0 0 1-12 0c0-4 3-7 6-12z",
  flag: "M6 22V3h13l-3 5 3 5H6",
  flame: "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-3 2-5 3-6 0 2 1 3 2 3 0-4 0-7 2-10z",
  flask: "M9 3h6M10 3v6l-5 9a2 2 0 0 0 2 3h10a2 2 0 0 0 2-3l-5-9V3M7.5 15h9",
  frost: "M12 2v20M3 7l18 10M21 7L3 17M9 4l3 3 3-3M9 20l3-3 3 3",
  hammer: "M3 21l10-10M9 7l5-5 8 8-5 5z",
  shield: "M12 3l8 3v6c0 4-3 7-8 9-5-2-8-5-8-9V6zM12 3v18",
  skull: "M12 3a8 8 0 0 0-5 14v4h10v-4a8 8 0 0 0-5-14zM9 11v2M15 11v2M12 18v3",
  spear: "M3 21L16 8M21 3l-2 8-6-6z",
  staff: "M4 21l9-10M16 3a4.5 4.5 0 1 1 0 9 4.5 4.5 0 0 1 0-9z",
  star: "M12 2l2.5 7.5L22 12l-7.5 2.5L12 22l-2.5-7.5L2 12l7.5-2.5z",
  stop: "M8 3h8l5 5v8l-5 5H8l-5-5V8zM8 12h8",
  sword: "M21 3v4L10 18l-4-4L17 3zM4 12l8 8M8 16l-5 5",
  tower: "M6 21l1-11-2-2V3h3v2h2.5V3h3v2H16V3h3v5l-2 2 1 11zM12 21v-5",
};

export type IconName = keyof typeof ICONS;

export const isIconName = (name: unknown): name is IconName =>
  typeof name === "string" && Object.hasOwn(ICONS, name);

export function iconElement(name: IconName): SVGElement {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}
