import type { Field } from "./field.js";
import type { Game } from "./game.js";
import type { Spot } from "./orders.js";

const DRAG_PIXELS = 6;
const LEFT_BUTTON = 0;
const RIGHT_BUTTON = 2;

export interface Pixel {
  left: number;
  top: number;
}

/** What the pointer is doing on the field. */
export interface Hover extends Pixel {
  spot: Spot;
  /** The other corner of a box that is being drawn. */
  boxFrom?: Pixel;
  /** The unit that is being carried to its place, or 0. */
  carried: number;
}

/** The mouse on the field. The left button selects, the right one orders or pans, and the wheel zooms. */
export class Pointer {
  private at?: Pixel;
  private press?: { from: Pixel; button: number; unit: number; isDrag: boolean };

  constructor(
    private readonly game: Game,
    private readonly field: Field,
  ) {
    const { canvas } = field.camera.surface;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.at = { left: event.offsetX, top: event.offsetY };
      this.press = { from: this.at, button: event.button, unit: field.spotAt(this.at).unit, isDrag: false };
    };
    canvas.onpointermove = (event) => this.move({ left: event.offsetX, top: event.offsetY });
    canvas.onpointerup = (event) => this.release(event.shiftKey);
    canvas.onlostpointercapture = () => (this.press = undefined);
    canvas.onpointerleave = () => (this.at = undefined);
    canvas.ondblclick = () => this.chooseAlike();
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
      field.camera.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
    };
  }

  hover(): Hover | undefined {
    const { at, press } = this;
    if (!at) return undefined;
    const hover = { ...at, spot: this.field.spotAt(at), carried: 0 };
    if (!press?.isDrag || press.button !== LEFT_BUTTON) return hover;
    const carries = this.game.isPlacing && this.game.selection.isOwn(press.unit);
    return carries ? { ...hover, carried: press.unit } : { ...hover, boxFrom: press.from };
  }

  private move(to: Pixel): void {
    const { press, at = to } = this;
    this.at = to;
    if (!press) return;
    press.isDrag ||= Math.hypot(to.left - press.from.left, to.top - press.from.top) > DRAG_PIXELS;
    if (press.isDrag && press.button !== LEFT_BUTTON)
      this.field.camera.pan(to.left - at.left, to.top - at.top);
  }

  private release(adds: boolean): void {
    const { orders, selection } = this.game;
    const [hover, press] = [this.hover(), this.press];
    this.press = undefined;
    if (!hover || !press) return;
    if (hover.carried !== 0) {
      const others = selection.units.includes(hover.carried) ? selection.units : [];
      selection.choose([...new Set([hover.carried, ...others])]);
      void orders.place(hover.spot);
    } else if (hover.boxFrom) {
      const boxed = this.field.unitsIn(hover.boxFrom, hover).filter((unit) => selection.isOwn(unit));
      selection.choose([...new Set([...(adds ? selection.units : []), ...boxed])]);
    } else if (press.button === LEFT_BUTTON) {
      this.click(hover.spot, adds);
    } else if (press.button === RIGHT_BUTTON && !press.isDrag) {
      if (orders.aim) orders.aim = undefined;
      else orders.orderAt(hover.spot, adds);
    }
  }

  private click(spot: Spot, adds: boolean): void {
    const { orders, selection, isPlacing } = this.game;
    if (orders.aim) orders.finishAim(orders.aim, spot, adds);
    else if (orders.isOffered(spot) || (isPlacing && spot.unit === 0)) orders.orderAt(spot, false);
    else if (spot.unit !== 0) selection.pick(spot.unit, adds);
    else if (!adds) selection.choose([]);
  }

  private chooseAlike(): void {
    const { selection, stage } = this.game;
    const units = stage.state.table("units");
    const typeOf = (unit: number) => units.column("type")[units.find(unit)];
    const clicked = this.hover()?.spot.unit ?? 0;
    if (clicked === selection.lead && !this.game.hasTurns)
      selection.choose(selection.army.filter((unit) => typeOf(unit) === typeOf(clicked)));
  }
}
