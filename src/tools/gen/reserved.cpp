// The names that generated code cannot use.
#include <fmt/core.h>

#include "tools/gen/text.hpp"

namespace fsmcheck::gen {
namespace {

constexpr std::string_view kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using "
    "virtual void volatile wchar_t while xor xor_eq main std ";

constexpr std::string_view kMacros =
    " NULL EOF WEOF BUFSIZ EXIT_FAILURE EXIT_SUCCESS RAND_MAX FILENAME_MAX SEEK_SET SEEK_CUR SEEK_END SIZE_MAX "
    "INT8_MIN INT8_MAX INT16_MIN INT16_MAX INT32_MIN INT32_MAX INT64_MIN INT64_MAX UINT8_MAX UINT16_MAX UINT32_MAX "
    "UINT64_MAX INT_MIN INT_MAX BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER NSIG TEST_MAIN NDEBUG "
    "SIGABRT SIGALRM SIGBUS SIGCHLD SIGCONT SIGFPE SIGHUP SIGILL SIGINT SIGIO SIGKILL SIGPIPE SIGQUIT SIGSEGV SIGSTOP "
    "SIGSYS SIGTERM SIGTRAP SIGTSTP SIGUSR1 SIGUSR2 SIGWINCH SIG_DFL SIG_ERR SIG_IGN "
    "EACCES EAGAIN EBADF EBUSY ECANCELED ECONNREFUSED ECONNRESET EDOM EEXIST EFAULT EINTR EINVAL EIO ENOENT ENOMEM "
    "ENOSPC EPERM EPIPE ERANGE ETIME ETIMEDOUT EWOULDBLOCK "
    "LOG_ALERT LOG_AUTH LOG_DEBUG LOG_ERR LOG_INFO LOG_NOTICE LOG_USER LOG_WARNING "
    "alloca assert errno i386 linux offsetof stderr stdin stdout unix va_arg va_copy va_end va_start ";

constexpr std::string_view kLibrary =
    " FILE abort abs aligned_alloc atexit atof atoi atol bcmp bcopy bsearch bzero calloc clearenv clearerr clock "
    "closelog div execl execv exit fclose feof ferror fflush ffs fgetc fgets fopen fork fprintf fputc fputs fread free "
    "fscanf fseek ftell fwrite getc getchar getenv getline gettext index isalnum isalpha isascii isblank iscntrl "
    "isdigit isgraph isinf islower isnan isprint ispunct isspace isupper kill killpg labs malloc memchr memcmp memcpy "
    "memmove memset mkstemp mktemp openlog pclose perror popen printf putc putchar putenv puts qsort quick_exit raise "
    "rand random realloc realpath remove rename rewind rindex scanf select setbuf setenv setstate sigaction signal "
    "signbit sigpause sigwait snprintf sprintf srand sscanf stack_t strcat strchr strcmp strcpy strdup strftime strlen "
    "strncmp strncpy strstr strtod strtol syslog system time timespec timeval tmpfile tolower toupper uint ulong "
    "ungetc unsetenv ushort usleep ";

/// Each also has a form that ends in `f` and one that ends in `l`.
constexpr std::string_view kMathematics =
    " acos acosh asin asinh atan atan2 atanh cabs carg cbrt ceil cimag clog conj copysign cos cosh creal drem erf erfc "
    "exp exp2 exp10 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot j0 j1 jn ldexp lgamma log log1p "
    "log2 log10 logb lrint lround modf nan nearbyint nextafter pow remainder rint round scalb significand sin sincos "
    "sinh sqrt tan tanh tgamma trunc y0 y1 yn ";

bool isAmong(std::string_view name, std::string_view list) {
  return list.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

}  // namespace

bool isReserved(std::string_view name) { return isAmong(name, kKeywords) || isAmong(name, kMacros); }

bool isLibraryName(std::string_view name) {
  const bool hasPrecision = name.ends_with('f') || name.ends_with('l');
  return isAmong(name, kLibrary) || isAmong(name, kMathematics) ||
         (hasPrecision && isAmong(name.substr(0, name.size() - 1), kMathematics));
}

}  // namespace fsmcheck::gen
