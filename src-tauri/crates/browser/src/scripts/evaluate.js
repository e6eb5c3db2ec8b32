// Runs a caller's script in the page's own world. Rust uses this whole file as one function expression.

/** @param {unknown} given @param {Element} element @param {number} patience */
function runScript(given, element, patience) {
  const result = typeof given === "function" ? given(element) : given;
  if (!(result instanceof Promise)) return result;
  const complaint = `its promise did not settle in ${patience / 1000} s`;
  return Promise.race([result, new Promise((_, reject) => setTimeout(reject, patience, complaint))]);
}
