// Served at the end of simcord's app.js, whose variables and functions it uses and wraps. See page.py.

// simcord drops what is done while a request is under way, such as a look-up of what was just typed. It waits instead.
{
  const WAITS = ["click", "select", "modal_submit", "run_command"];
  const { dispatch: send, admissionBlocked: isBusy } = actions;
  let waiting = null;

  actions.dispatch = (kind, body, metadata) => {
    if (kind === "click") body = { ...body, custom_id: buttonId(state.snapshot.messages, body.control_key) };
    if (!WAITS.includes(kind) || !isBusy()) return send(kind, body, metadata);
    const isRepeat = state.pendingAction?.kind === kind && state.pendingAction.controlKey === (body.control_key ?? null);
    if (!isRepeat) waiting = [kind, body, metadata];
  };

  const update = updateActionStatus;
  updateActionStatus = () => {
    update();
    if (waiting && !isBusy()) {
      const action = waiting;
      waiting = null;
      send(...action);
    }
  };

  // So a look-up need not turn off the buttons, the menus or the message box.
  const isLookingUp = () => Boolean(state.pendingAction?.queryIntent);
  actions.admissionBlocked = () => isBusy() && !isLookingUp();
  for (const [part, name] of [[composer, "setContext"], [selections, "updateContext"], [selections, "admission"]]) {
    const tell = part[name];
    part[name] = (context) => tell(isLookingUp() ? { ...context, pending: false, pendingAction: null } : context);
  }

  function buttonId(part, key) {
    if (!part || typeof part !== "object") return undefined;
    if (part.control_key === key) return part.custom_id;
    return Object.values(part).map((inner) => buttonId(inner, key)).find(Boolean);
  }
}

// A redraw replaces a message's buttons, and one that is replaced between press and release gets no click.
{
  const LONGEST_PRESS_MS = 2000;
  const install = installSnapshot;
  let press = null;
  let release = () => {};

  document.addEventListener("pointerdown", (event) => {
    if (!event.target.closest("button, [role=option]")) return;
    press = new Promise((resolve) => {
      release = () => setTimeout(resolve);
      setTimeout(resolve, LONGEST_PRESS_MS);
    });
  }, true);
  for (const end of ["click", "pointercancel"]) document.addEventListener(end, () => release(), true);

  installSnapshot = async (...snapshot) => {
    await press;
    return install(...snapshot);
  };
}

// When the message box changes its height, simcord takes that for scrolling, and stops following new messages.
{
  const channel = ui.timeline;
  const begin = timeline.begin;
  const size = () => `${channel.scrollHeight} ${channel.clientHeight}`;
  let follows = true;
  let knownSize = size();

  const follow = () => {
    if (follows) channel.scrollTop = channel.scrollHeight;
    knownSize = size();
  };
  const resizes = new ResizeObserver(follow);
  resizes.observe(channel);
  resizes.observe(ui.messageList);

  channel.addEventListener("scroll", () => {
    if (size() === knownSize) follows = channel.scrollHeight - channel.scrollTop - channel.clientHeight <= 1;
    follow();
  }, true);

  timeline.begin = () => {
    if (state.pendingAction?.kind === "run_command") {
      follows = true;
      follow();
    }
    begin();
  };
}

// simcord keeps it to the tab that a form was dismissed. Its server lists no members while it thinks one is open.
{
  const update = modal.update;
  let reported = null;
  modal.update = (snapshot, ...how) => {
    const drawn = update(snapshot, ...how);
    if (snapshot.modal && !state.modalHandle && snapshot.modal.handle !== reported) {
      reported = snapshot.modal.handle;
      queueMicrotask(() => dispatch("refresh", { dismissed_form: reported }));
    }
    return drawn;
  };
}

// simcord keeps a pick by its menu's place in the message, and so shows it in whatever menu comes there next.
{
  const MENU_TYPES = [3, 5, 6, 7, 8];
  const install = installSnapshot;
  let known = "";

  installSnapshot = (snapshot, ...how) => {
    const menus = JSON.stringify(menusIn(snapshot.messages));
    if (menus !== known && !snapshot.modal) selections.reset();
    known = menus;
    return install(snapshot, ...how);
  };

  function menusIn(part) {
    if (!part || typeof part !== "object") return [];
    if (part.control_key && MENU_TYPES.includes(part.type)) return [[part.control_key, part.custom_id, part.options]];
    return Object.values(part).flatMap(menusIn);
  }
}

// A demo that was started again does not know this tab, which then opens itself anew.
{
  const terminate = terminateSession;
  terminateSession = (reason) => {
    terminate(reason);
    if (state.protocolCompatible && reason.includes("Reload the active")) location.reload();
  };
}

// As in Discord, a command's mention starts that command, and a link to a message goes to it.
ui.messageList.addEventListener("click", (event) => {
  const mention = event.target.closest(".command-mention");
  if (mention) {
    commandPicker.exit();
    ui.composer.value = mention.textContent;
    ui.composer.focus();
    ui.composer.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const link = event.target.closest("a[href^='https://discord.com/channels/']");
  if (link) {
    event.preventDefault();
    const id = link.pathname.split("/")[4];
    const message = ui.messageList.querySelector(`[data-message-id="${CSS.escape(id)}"]`);
    if (!message) return dispatch("focus", { target_id: id });
    message.scrollIntoView({ block: "start" });
    message.animate({ background: ["#5865f240", "transparent"] }, 1500);
  }
});
