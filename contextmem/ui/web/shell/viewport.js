/** Tells Python what kind of screen this is, so that figures can be laid out for it. */
export default function render({ data, setStateValue }) {
  // Streamlit adds a history entry for every change of setting, which would trap the Back button.
  history.pushState = (state, title, address) => {
    const samePage = new URL(address, location.href).pathname === location.pathname;
    History.prototype[samePage ? "replaceState" : "pushState"].call(history, state, title, address);
  };

  const [phone, large] = ["(max-width: 700px)", "(min-width: 1800px)"].map(matchMedia);
  const report = () => {
    const kind = phone.matches ? "phone" : large.matches ? "large" : "usual";
    if (kind !== data.known) setStateValue("screen", { kind, at: Date.now() });
  };
  phone.onchange = large.onchange = report;
  report();
  return () => {
    phone.onchange = large.onchange = null;
  };
}
