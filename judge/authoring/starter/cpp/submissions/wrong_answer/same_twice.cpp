// Forgets that the two positions must differ.
#include <iostream>
#include <vector>

int main() {
    int n, target;
    std::cin >> n >> target;
    std::vector<int> values(n);
    for (int& value : values) std::cin >> value;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            if (values[i] + values[j] == target) {
                std::cout << i + 1 << ' ' << j + 1 << '\n';
                return 0;
            }
        }
    }
}
