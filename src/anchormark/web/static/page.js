export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Gives the styles the room that is left under an element's top, so that its foot can stay in view.
export function keepOnScreen(element) {
  const measure = () => {
    const top = Math.max(element.parentElement.getBoundingClientRect().top, 16);
    element.style.setProperty("--room", `${Math.max(innerHeight - top - 8, 240)}px`);
  };
  for (const event of ["scroll", "resize"]) addEventListener(event, measure);
  new ResizeObserver(measure).observe(document.body);
  measure();
}
