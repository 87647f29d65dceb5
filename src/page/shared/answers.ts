const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** ARM wraps its errors, AKS does not, Kubernetes has reasons, and a custom fault may answer with anything. */
export function errorOf(body: unknown): { code?: string; message?: string } {
  if (!isObject(body)) return {};
  const error = isObject(body.error) ? body.error : body;
  return { code: textOf(error.code) ?? textOf(error.reason), message: textOf(error.message) };
}
