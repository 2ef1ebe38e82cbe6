/** With the app's folder in it, as one host may serve several copies. */
export function cacheName(part: string): string {
  return `parlour ${new URL(".", location.href).pathname} ${part}`;
}
