// All that the app knows of Streamlit's own markup, which Streamlit does not promise to keep. A
// style sheet writes one of these as a class, such as .ST_MAIN, and plotting/assets.py fills it in.
export const ST_MAIN = "[data-testid=stMain]";
export const ST_PAGE = "[data-testid=stMainBlockContainer]";
export const ST_SIDEBAR = "[data-testid=stSidebar]";
export const ST_SIDEBAR_HEADER = "[data-testid=stSidebarHeader]";
export const ST_SIDEBAR_CONTENT = "[data-testid=stSidebarUserContent]";
export const ST_PAGE_LINK = "[data-testid=stSidebarNavLink]";
export const ST_CLOSE_SIDEBAR = "[data-testid=stSidebarCollapseButton] button";
export const ST_TOP_BAR = "[data-testid=stHeader]";
export const ST_MENU = "[data-testid=stTopNavSection]";
export const ST_STATUS = "[data-testid=stStatusWidget]";
export const ST_STACK = "[data-testid=stVerticalBlock]";
export const ST_WRAPPER = "[data-testid=stLayoutWrapper]";
export const ST_EXPANDED = "[data-testid=stExpanderDetails]";
export const ST_CAPTION = "[data-testid=stCaptionContainer]";
export const ST_TEXT = "[data-testid=stText]";
export const ST_BUTTON = ".stButton";
export const ST_CHART = ".stPlotlyChart";
export const ST_RUNNING = "[data-test-script-state=running]";
export const ST_CONNECTED = "[data-test-connection-state=CONNECTED]";
export const ST_CLOSE_DIALOG = "[role=dialog] button[aria-label=Close]";

export const isConnected = () => Boolean(document.querySelector(ST_CONNECTED));
export const isRunning = () => Boolean(document.querySelector(ST_RUNNING));

/** Calls `changed` whenever the connection is lost or made. Returns the observer. */
export function watchConnection(changed) {
  const observer = new MutationObserver(changed);
  const attributeFilter = [ST_CONNECTED.match(/[\w-]+/)[0]];
  observer.observe(document.body, { subtree: true, attributeFilter });
  return observer;
}
