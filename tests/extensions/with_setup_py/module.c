int launch(unsigned threads);

int launch_one_wave(void) { return launch(64); }
