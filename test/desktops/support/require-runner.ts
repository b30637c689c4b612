// These tests use the home folder and the desktop that they find, so it must be a runner's.
if (!process.env.DESKTOP_DIR) throw new Error("Run these tests with `npm run test:desktops`.");
