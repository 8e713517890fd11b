export default {
  files: [process.env.TEST_FILES ?? 'test/**/*.test.js', ...(process.env.TEST_FILES ? [] : ['!test/faults/**'])],
  timeout: '2m',
  workerThreads: false,
};
