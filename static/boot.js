// Starts the WebAssembly. If that fails, or it panics later, says so instead of leaving a dead page.
import start from 'runlane';

function showFailure(what) {
  if (document.querySelector('.fatal')) return;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = make('div', { className: 'fatal', role: 'alert' });
  notice.append(
    make('b', { textContent: what }),
    make('p', { textContent: 'Your draft is saved, and your conversations are on the server.' }),
    make('button', { textContent: 'Reload', onclick: () => location.reload() }),
  );
  document.body.append(notice);
}

function onTrap({ error, reason }) {
  if ((error ?? reason) instanceof WebAssembly.RuntimeError) showFailure('Runlane has stopped working.');
}

addEventListener('error', onTrap);
addEventListener('unhandledrejection', onTrap);
start().catch(() => showFailure('Runlane could not be loaded.'));
