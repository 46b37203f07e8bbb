// Does not compile: n is never declared.
#include <iostream>

int main() {
    std::cin >> n;
    for (int i = 0; i < n; i++) std::cout << 0 << " ";
}
