// Pages refresh themselves only while someone looks, and not under a selection of text.
function isWatched() {
  return !document.hidden && getSelection().isCollapsed;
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

// A refresh that met the login page would blank the part that it was to replace.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname.endsWith("/login/")) {
    event.preventDefault();
    location.reload();
  }
});
