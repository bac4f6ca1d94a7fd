// What the browser remembers. The games themselves are on the server's disk.

function store(storage) {
  return {
    read(name) {
      try {
        return JSON.parse(storage().getItem(`plyground.${name}`));
      } catch {
        return null; // The browser is set to keep nothing.
      }
    },
    write(name, value) {
      try {
        storage().setItem(`plyground.${name}`, JSON.stringify(value));
      } catch {
        // The page works without it.
      }
    },
  };
}

// Unlike a cookie, neither is shared with another port.
export const browserStorage = store(() => localStorage);
export const tabStorage = store(() => sessionStorage);
