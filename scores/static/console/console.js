// Pages refresh themselves only while someone looks, and not under a selection or the keyboard's focus.
function isWatched() {
  return !document.hidden && getSelection().isCollapsed && !document.querySelector("#live :focus-visible");
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] select")) {
    target.form.requestSubmit();
  } else if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("[name=event]")) box.checked = target.checked;
  } else if (target.matches("[data-limit]")) {
    const tooBig = target.files[0]?.size > Number(target.dataset.limit);
    target.setCustomValidity(tooBig ? target.dataset.tooBig : "");
    target.reportValidity();
  }
});

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, requestConfig, target } = event.detail;
  if (new URL(xhr.responseURL).pathname.endsWith("/login/")) {
    event.preventDefault(); // the session has ended
    location.reload();
  } else if (requestConfig.verb === "get" && target.matches(":active")) {
    event.preventDefault(); // or the click that is under way would be lost
  }
});
