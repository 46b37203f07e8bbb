shell: main.c
	gcc -o shell main.c
