// Z3's own reading of SMT-LIB text.
#pragma once

#include <string>

#include <z3.h>

/// What a solver prints for the script: a line for each `check-sat`, and any errors.
inline std::string runSmtLib(const std::string& script) {
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, nullptr);
  std::string output = Z3_eval_smtlib2_string(context, script.c_str());
  Z3_del_context(context);
  return output;
}
