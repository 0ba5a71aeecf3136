/** Marks each table that goes on past its edge, since a phone shows no scroll bar. */
export function markCutTables(): void {
  for (const frame of document.querySelectorAll<HTMLElement>(".frame")) {
    const scroller = frame.firstElementChild as HTMLElement;
    const mark = (): void => {
      const { scrollLeft, clientWidth, scrollWidth, scrollTop, clientHeight, scrollHeight } = scroller;
      frame.classList.toggle("scrolls", scrollWidth > clientWidth + 1);
      frame.classList.toggle("goes-on", scrollWidth > scrollLeft + clientWidth + 1);
      frame.classList.toggle("goes-down", scrollHeight > scrollTop + clientHeight + 8);
    };
    scroller.addEventListener("scroll", mark);
    new ResizeObserver(mark).observe(scroller);
  }
}
