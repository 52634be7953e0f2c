import type { Box, Point } from "./layout";

const MIN_SCALE = 0.05;
const MAX_SCALE = 3;
const LEGIBLE_SCALE = 0.82;
const DRAG_THRESHOLD = 4;
const KEY_STEP = 80;

export interface Pose extends Point {
  scale: number;
}

/** Pans and zooms the drawing inside its window, by pointer, wheel and keys. */
export class Camera {
  pose: Pose = { x: 0, y: 0, scale: 1 };
  extent = { width: 1, height: 1 };

  constructor(
    private readonly frame: SVGElement,
    private readonly drawing: SVGElement,
  ) {
    frame.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.onPress(event));
    frame.addEventListener("keydown", (event) => this.onKey(event));
  }

  moveTo(pose: Pose): void {
    this.pose = pose;
    this.drawing.setAttribute("transform", `translate(${pose.x},${pose.y}) scale(${pose.scale})`);
  }

  fit(): void {
    this.lookAt({ x: 0, y: 0 }, this.fittingScale());
  }

  /** Shows as much as stays legible, around a point. */
  frameAround(point: Point): void {
    this.lookAt(point, Math.max(LEGIBLE_SCALE, this.fittingScale()));
  }

  reveal(box: Box): void {
    const { width, height } = this.frame.getBoundingClientRect();
    const { x, y, scale } = this.pose;
    const isInside = (centre: number, size: number, room: number) => centre - size / 2 >= 0 && centre + size / 2 <= room;
    if (isInside(x + box.x * scale, box.width * scale, width) && isInside(y + box.y * scale, box.height * scale, height)) return;
    this.lookAt(box, scale);
  }

  zoom(factor: number, pivot?: Point): void {
    const { width, height } = this.frame.getBoundingClientRect();
    const { x, y } = pivot ?? { x: width / 2, y: height / 2 };
    const scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.pose.scale * factor));
    const ratio = scale / this.pose.scale;
    this.moveTo({ x: x - (x - this.pose.x) * ratio, y: y - (y - this.pose.y) * ratio, scale });
  }

  private fittingScale(): number {
    const { width, height } = this.frame.getBoundingClientRect();
    return Math.max(MIN_SCALE, Math.min(1, width / this.extent.width, height / this.extent.height));
  }

  /** Centres the point as far as that leaves no side of the window empty. */
  private lookAt(point: Point, scale: number): void {
    const { width, height } = this.frame.getBoundingClientRect();
    const offset = (centre: number, size: number, room: number) =>
      size * scale <= room ? (room - size * scale) / 2 : Math.min(0, Math.max(room - size * scale, room / 2 - centre * scale));
    this.moveTo({ x: offset(point.x, this.extent.width, width), y: offset(point.y, this.extent.height, height), scale });
  }

  private pan(dx: number, dy: number): void {
    this.moveTo({ ...this.pose, x: this.pose.x + dx, y: this.pose.y + dy });
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = this.frame.getBoundingClientRect();
      const amount = Math.max(-30, Math.min(30, event.deltaY * unit));
      this.zoom(Math.exp(-amount / 100), { x: event.clientX - left, y: event.clientY - top });
    } else this.pan(-event.deltaX * unit, -event.deltaY * unit);
  }

  private onPress(press: PointerEvent): void {
    if (press.button !== 0) return;
    const start = this.pose;
    const drag = new AbortController();
    const onMove = (move: PointerEvent) => {
      const [dx, dy] = [move.clientX - press.clientX, move.clientY - press.clientY];
      if (this.pose === start && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
      // Capture also keeps the release from counting as a click on a box.
      this.frame.setPointerCapture(press.pointerId);
      this.moveTo({ ...start, x: start.x + dx, y: start.y + dy });
    };
    window.addEventListener("pointermove", onMove, drag);
    for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => drag.abort(), drag);
  }

  private onKey(event: KeyboardEvent): void {
    const actions: Record<string, (() => void) | undefined> = {
      ArrowLeft: () => this.pan(KEY_STEP, 0),
      ArrowRight: () => this.pan(-KEY_STEP, 0),
      ArrowUp: () => this.pan(0, KEY_STEP),
      ArrowDown: () => this.pan(0, -KEY_STEP),
      "+": () => this.zoom(1.25),
      "=": () => this.zoom(1.25),
      "-": () => this.zoom(0.8),
      f: () => this.fit(),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
