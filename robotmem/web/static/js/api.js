// Talks to the server, and knows whose memory is being looked at.

class Refused extends Error {
  constructor(code) {
    super(code);
    this.code = code;
  }
}

export const session = {
  /** Everyone whom the key opens, and the one being shown. */
  people: [],
  person: null,

  get key() {
    return sessionStorage.getItem("key") ?? localStorage.getItem("key");
  },

  signIn(key, stay) {
    this.signOut();
    (stay ? localStorage : sessionStorage).setItem("key", key);
  },

  signOut() {
    sessionStorage.clear();
    localStorage.removeItem("key");
    this.people = [];
    this.person = null;
  },

  choose(person) {
    this.person = person;
    if (person) sessionStorage.setItem("person", person.id);
    else sessionStorage.removeItem("person");
  },

  async load() {
    this.people = await (await post("people", {})).json();
    const chosen = this.people.find(({ id }) => id === sessionStorage.getItem("person"));
    this.choose(chosen ?? (this.people.length === 1 ? this.people[0] : null));
  },
};

/** Sends one of the daemon's operations, about the person being shown. */
export const ask = async (op, fields) => (await post(op, { ...fields, person: session.person.id })).json();

export const exportFile = async () => (await post("export", { person: session.person.id })).blob();

async function post(op, fields) {
  // A header can hold nothing else, so no key does.
  if (!/^[ -~]+$/.test(session.key ?? "")) throw new Refused("unauthorized");
  const headers = { "X-API-Key": session.key, "Content-Type": "application/json" };
  const response = await fetch(`page/${op}`, { method: "POST", headers, body: JSON.stringify(fields) }).catch(() => {
    throw new Refused("offline");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  throw new Refused(refusal?.error?.code ?? "internal");
}
