// What the browser keeps so that a player gets back in. It never keeps a password.

function slot(storage: () => Storage, key: string): { value: string } {
  let kept = ""; // for a browser that refuses storage
  return {
    get value() {
      try {
        return storage().getItem(key) ?? "";
      } catch {
        return kept;
      }
    },
    set value(text) {
      try {
        if (text) storage().setItem(key, text);
        else storage().removeItem(key);
      } catch {
        kept = text;
      }
    },
  };
}

const forTab = (name: string): { value: string } => slot(() => sessionStorage, `tickhold.${name}`);

export const guestKey = slot(() => localStorage, "tickhold.guest");

export const tab = {
  token: forTab("token"),
  character: forTab("character"),
  playsGuest: forTab("playsGuest"),
  loginKey: forTab("loginKey"),
  /** Only a login tells the role, so it is kept for a resume. */
  role: forTab("role"),
};

export function forgetLogin(): void {
  for (const kept of Object.values(tab)) kept.value = "";
}
