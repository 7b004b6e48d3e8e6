/** @import { Content } from "./dom.js" */
import { el, fill } from "./dom.js";

const TOOLTIP_MARGIN = 14;

export function hideTooltip() {
  document.querySelector(".tooltip")?.remove();
}

/**
 * @param {Content} content
 * @param {number} x
 * @param {number} y
 */
function showTooltip(content, x, y) {
  hideTooltip();
  const tooltip = el("div.tooltip", { role: "tooltip" });
  fill(tooltip, content);
  document.body.append(tooltip);
  const { width, height } = tooltip.getBoundingClientRect();
  const left = Math.min(x + TOOLTIP_MARGIN, document.documentElement.clientWidth - width - TOOLTIP_MARGIN);
  const fitsBelow = y + height + 2 * TOOLTIP_MARGIN < innerHeight;
  tooltip.style.left = `${Math.max(left, 0)}px`;
  tooltip.style.top = `${fitsBelow ? y + TOOLTIP_MARGIN : y - height - TOOLTIP_MARGIN}px`;
}

/**
 * The handlers that describe an element under the mouse, or with the keyboard's focus.
 * @param {() => Content} describe
 */
export function withTooltip(describe) {
  return {
    /** @param {PointerEvent} event */
    onpointermove: (event) => event.pointerType === "mouse" && showTooltip(describe(), event.clientX, event.clientY),
    /** @param {FocusEvent} event */
    onfocus: ({ target }) => {
      if (!(target instanceof HTMLElement) || !target.matches(":focus-visible")) return;
      const { left, top, height } = target.getBoundingClientRect();
      showTooltip(describe(), left, top + Math.min(height, 2 * TOOLTIP_MARGIN));
    },
    onpointerleave: hideTooltip,
    onblur: hideTooltip,
  };
}
