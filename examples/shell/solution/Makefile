shell: shell.c
	$(CC) -Wall -o $@ $<
