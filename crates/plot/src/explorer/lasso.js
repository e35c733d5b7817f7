// Drawing a lasso with one pointer. A second one ends it, so that a pinch zooms.

import { byId } from "#dom";
import { pointer } from "#libraries";
import { boxAround, gap } from "#math";

/** @import { Point } from "#math" */

/** Corners are this many pixels apart, which keeps the address short. */
const STEP = 8;

export class Lasso {
  isOn = false;
  /** @type {Point[]} The pixels of the one that is being drawn. */
  corners = [];
  /** Whether the last press drew one, so that its click is not a choice of a dot. */
  hasDrawn = false;

  /**
   * @param {HTMLElement} stage
   * @param {() => void} onChange
   * @param {(corners: Point[]) => void} onClose
   */
  constructor(stage, onChange, onClose) {
    const end = () => {
      this.corners = [];
      onChange();
    };
    stage.addEventListener("pointerdown", (event) => {
      this.hasDrawn = false;
      if (!event.isPrimary || event.button || !this.takes(event)) return end();
      this.corners = [pointer(event, stage)];
      stage.setPointerCapture(event.pointerId);
    });
    stage.addEventListener("pointermove", (event) => {
      const last = this.corners.at(-1), at = last && pointer(event, stage);
      if (!last || !at || gap(last, at) < STEP) return;
      this.corners.push(at);
      this.hasDrawn = true;
      onChange();
    });
    stage.addEventListener("pointercancel", end);
    stage.addEventListener("pointerup", () => {
      const { corners } = this;
      end();
      if (corners.length < 3) return;
      const [low, high] = boxAround(corners, 0);
      if (gap(low, high) <= STEP) return;
      this.turn(false);
      onClose(corners);
    });
  }

  /**
   * Whether a press begins a lasso, and not a pan or a pinch.
   * @param {MouseEvent | TouchEvent} event
   */
  takes(event) {
    return (this.isOn || event.shiftKey) && !("touches" in event && event.touches.length > 1);
  }

  /** @param {boolean} isOn */
  turn(isOn) {
    this.isOn = isOn;
    this.corners = [];
    byId("lasso").ariaPressed = String(isOn);
  }
}
