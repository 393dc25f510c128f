// Some in-app browsers forbid storage. The tab's history entry then stands in, and survives a reload.
function open() {
  try {
    localStorage.setItem("kataribe", "");
    return localStorage;
  } catch {
    const save = (values) => history.replaceState(values, "") ?? true;
    return new Proxy({ ...history.state }, {
      set: (values, key, value) => Reflect.set(values, key, value) && save(values),
      deleteProperty: (values, key) => Reflect.deleteProperty(values, key) && save(values),
    });
  }
}

export const storage = open();

// A link that has been revoked must not take the codes earned through it along.
export function showEarlierCodes(invite, except) {
  const keys = Object.keys(storage).filter((key) => key.startsWith(`kataribe:${invite}:`) && key.endsWith(":codes"));
  const codes = keys.flatMap((key) => JSON.parse(storage[key])).filter((code) => code !== except);
  const place = document.getElementById("earlier");
  place.hidden = !codes.length;
  place.lastElementChild.textContent = codes.join(", ");
}
