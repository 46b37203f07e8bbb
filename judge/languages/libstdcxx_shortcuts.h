// Follows bits/stdc++.h in the precompiled header. The library's inline functions use some 2,000 templates, and GCC
// instantiates those after it has loaded the header, in every compilation. This spares it a quarter of that work.
#if defined __GLIBCXX__ && !defined __clang__

// What is evaluated at compile time is instantiated at once, and so is saved with the header.
#if __cpp_lib_constexpr_string >= 201907L
template <class _Char> constexpr bool __use_strings() {
  using _String = std::basic_string<_Char>;
  _Char __letters[40] = {};
  for (int __i = 0; __i < 39; __i++) __letters[__i] = 'a';
  const _Char *__text = __letters;
  _String __a, __b(__text), __c(__b), __d(std::move(__c));
  _String __counted(__text, 3), __repeated(5, 'b'), __range(__text, __text + 30), __other(__letters, __letters + 30);
  __a = __b;
  __a = std::move(__d);
  __a += __b;
  __a += __text;
  __a += 'x';
  __a.append(__text, 3).append(2, 'y').insert(0, __text).erase(1, 2).erase(1).replace(0, 1, __text);
  __a.resize(200);
  __a.reserve(500);
  __a.assign(__text).clear();
  __a.swap(__b);
  __a = __text + (__a + __b).substr(1);
  std::basic_string_view<_Char> __view = __a;
  return __a.compare(__b) > 0 && __view.compare(__view) == 0 && __a.find('a') == 0 && __a != __b && __b < __a &&
         !__a.empty() && __a.length() > 0 && __a.end() - __a.begin() > 0 && *__a.begin() == __a[0] && *__a.c_str();
}
static_assert(__use_strings<char>() && __use_strings<wchar_t>() && __use_strings<char8_t>() &&
              __use_strings<char16_t>() && __use_strings<char32_t>());
#endif

// Special functions such as std::riemann_zetaf are left out. A program that needs one fails to link, and is then
// compiled plainly.
#ifdef __cpp_lib_math_special_functions
#define _LEAVE_OUT(_Name)                             \
  extern template decltype(_Name<float>) _Name<float>; \
  extern template decltype(_Name<long double>) _Name<long double>;
namespace std::__detail {
_LEAVE_OUT(__airy) _LEAVE_OUT(__assoc_laguerre) _LEAVE_OUT(__assoc_legendre_p) _LEAVE_OUT(__beta)
_LEAVE_OUT(__comp_ellint_1) _LEAVE_OUT(__comp_ellint_2) _LEAVE_OUT(__comp_ellint_3) _LEAVE_OUT(__conf_hyperg)
_LEAVE_OUT(__cyl_bessel_i) _LEAVE_OUT(__cyl_bessel_j) _LEAVE_OUT(__cyl_bessel_k) _LEAVE_OUT(__cyl_neumann_n)
_LEAVE_OUT(__ellint_1) _LEAVE_OUT(__ellint_2) _LEAVE_OUT(__ellint_3) _LEAVE_OUT(__hyperg)
_LEAVE_OUT(__laguerre) _LEAVE_OUT(__poly_hermite) _LEAVE_OUT(__poly_legendre_p) _LEAVE_OUT(__riemann_zeta)
_LEAVE_OUT(__sph_bessel) _LEAVE_OUT(__sph_legendre) _LEAVE_OUT(__sph_neumann)
}
#undef _LEAVE_OUT
#endif

#endif
