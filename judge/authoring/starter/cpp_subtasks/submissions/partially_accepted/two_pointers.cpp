// Right if the list is sorted, or has only two numbers.
#include <iostream>
#include <vector>

int main() {
    int n, target;
    std::cin >> n >> target;
    std::vector<int> values(n);
    for (int& value : values) std::cin >> value;
    int low = 0, high = n - 1;
    while (low < high && values[low] + values[high] != target) {
        if (values[low] + values[high] < target) low++;
        else high--;
    }
    std::cout << low + 1 << ' ' << high + 1 << '\n';
}
