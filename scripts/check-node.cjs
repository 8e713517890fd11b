// In old syntax, so that any Node gets as far as the message.
var version = process.versions.node.split('.').map(Number);
if (version[0] < 20 || (version[0] === 20 && version[1] < 19)) {
  console.error('Shorthop needs Node 20.19 or later, and this is ' + process.version + '. See https://nodejs.org.');
  process.exit(1);
}
