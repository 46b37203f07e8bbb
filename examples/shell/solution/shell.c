#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Starts a command that reads `input`, and returns the descriptor from which the next one reads. */
static int start(char *command, int input, int is_last) {
    int ends[2] = {STDIN_FILENO, STDOUT_FILENO};
    if (!is_last && pipe(ends)) perror("pipe");
    if (fork() == 0) {
        char *words[64] = {strtok(command, " \n")};
        for (int i = 1; i < 63 && words[i - 1]; i++) words[i] = strtok(NULL, " \n");
        dup2(input, STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        if (!is_last) close(ends[0]), close(ends[1]);
        if (words[0]) execvp(words[0], words), perror(words[0]);
        _exit(127);
    }
    if (input != STDIN_FILENO) close(input);
    if (!is_last) close(ends[1]);
    return ends[0];
}

int main(int argc, char **argv) {
    char line[1024];
    if (argc > 1) {
        fprintf(stderr, "usage: %s\n", argv[0]);
        return 2;
    }
    while (fgets(line, sizeof line, stdin)) {
        int input = STDIN_FILENO;
        for (char *rest = line; rest;) {
            char *command = strsep(&rest, "|");
            input = start(command, input, !rest);
        }
        while (wait(NULL) > 0) continue;
    }
}
