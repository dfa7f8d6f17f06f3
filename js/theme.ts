/** Keep `rw-dark` in step with the ground that the host paints, or with a page's reader. */
export function followTheme(el: HTMLElement, signal: AbortSignal): void {
  const prefersDark = matchMedia("screen and (prefers-color-scheme: dark)");
  const { body, documentElement } = document;
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  function isDark(): boolean {
    if (documentElement.classList.contains("rw-page")) return prefersDark.matches;
    const style = getComputedStyle(body);
    if (!canvas) return false;
    const ground = style.getPropertyValue("--jp-layout-color0") || style.backgroundColor;
    // Painting a colour is the one way to read every CSS notation for it.
    for (const paint of ["white", ground]) {
      canvas.fillStyle = paint;
      canvas.fillRect(0, 0, 1, 1);
    }
    return canvas.getImageData(0, 0, 1, 1).data[1] < 128;
  }

  const apply = () => el.classList.toggle("rw-dark", isDark());
  const observer = new MutationObserver(apply);
  for (const watched of [body, documentElement]) observer.observe(watched, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  prefersDark.addEventListener("change", apply, { signal });
  // A new theme's style sheet may arrive after the attribute that announces it.
  document.addEventListener("load", apply, { signal, capture: true });
  apply();
}
