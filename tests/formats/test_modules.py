"""Imports are resolved as TypeScript resolves them."""
from __future__ import annotations

import json
import unittest
from typing import Any

from program import ProgramTest

NAMES = "export enum Ev { Go = 'GO' }\n"


class Modules(ProgramTest):
    def manifest(self, path: str, **fields: Any) -> None:
        self.write(path, json.dumps(fields))

    def expect_found(self, specifier: str, file: str = "app/src/m.ts", clause: str = "{ Ev }",
                     name: str = "Ev.Go") -> None:
        self.write(file, f"""import {{ createMachine }} from 'xstate';
            import {clause} from '{specifier}';
            createMachine({{ initial: 'a', states: {{ a: {{ on: {{ [{name}]: 'b' }} }}, b: {{}} }} }});""")
        steps = self.result("reach", "b", file)["trace"]["steps"]
        self.assertEqual([step["event"] for step in steps], ["GO"])

    def test_the_longest_pattern_of_paths_wins_and_its_targets_are_tried_in_turn(self) -> None:
        self.write("app/tsconfig.json", """{ // A comment, and trailing commas.
            "compilerOptions": { "paths": { "@/*": ["./wrong/*"], "@/lib/*": ["./none/*", "./right/*"], }, }, }""")
        self.write("app/wrong/lib/names.ts", NAMES.replace("GO", "WRONG"))
        self.write("app/right/names.ts", NAMES)
        self.expect_found("@/lib/names")

    def test_base_url(self) -> None:
        self.manifest("app/jsconfig.json", compilerOptions={"baseUrl": "src"})
        self.write("app/src/shared/index.ts", NAMES)
        self.expect_found("shared")

    def test_paths_belong_to_the_file_that_is_extended(self) -> None:
        self.manifest("tsconfig.base.json", compilerOptions={"paths": {"names": ["./libs/names.ts"]}})
        self.manifest("app/tsconfig.json", extends=["../none.json", "../tsconfig.base"])
        self.write("libs/names.ts", NAMES)
        self.expect_found("names")

    def test_a_package_is_extended(self) -> None:
        self.manifest("node_modules/base/tsconfig.json", compilerOptions={"paths": {"~/*": ["${configDir}/src/*"]}})
        self.manifest("app/tsconfig.json", extends="base")
        self.write("app/src/names.ts", NAMES)
        self.expect_found("~/names.js")

    def test_a_reference_beside_it(self) -> None:
        self.manifest("app/tsconfig.json", files=[], references=[{"path": "./tsconfig.app.json"}])
        self.manifest("app/tsconfig.app.json", compilerOptions={"paths": {"@/*": ["./src/*"]}})
        self.write("app/src/names.ts", NAMES)
        self.expect_found("@/names")

    def test_imports_of_package_json(self) -> None:
        self.manifest("app/package.json", imports={"#*": {"import": "./src/*.js"}})
        self.write("app/src/names.ts", NAMES)
        self.expect_found("#names")

    def test_a_workspace_package_is_read_from_its_source(self) -> None:
        self.manifest("package.json", workspaces=["packages/*"])
        self.manifest("packages/core/package.json", name="@org/core",
                      exports={".": {"types": "./dist/index.d.ts"}, "./names": "./dist/esm/deep/names.mjs"})
        self.write("packages/core/src/index.ts", "export * from './deep/names';\nexport type * from './types';")
        self.write("packages/core/src/deep/names.ts", NAMES)
        self.expect_found("@org/core")
        self.expect_found("@org/core/names")

    def test_pnpms_workspace(self) -> None:
        self.manifest("package.json", name="root")
        self.write("pnpm-workspace.yaml", "packages:\n  - 'libs/**' # all\n  - '!libs/a'\ncatalog:\n  x: 1\n")
        for folder, names in [("libs/a", NAMES.replace("GO", "WRONG")), ("libs/b/c", NAMES)]:
            self.manifest(f"{folder}/package.json", name="core", main="main.ts")
            self.write(f"{folder}/main.ts", names)
        self.expect_found("core")

    def test_a_link_in_node_modules(self) -> None:
        self.manifest("app/package.json", name="app")
        self.manifest("core/package.json", name="core")
        self.write("core/src/index.ts", NAMES)
        (self.folder / "app/node_modules").mkdir()
        (self.folder / "app/node_modules/core").symlink_to("../../core")
        self.expect_found("core")

    def test_ways_to_pass_an_export_on(self) -> None:
        self.write("app/src/names.ts", NAMES + "export const { go } = { go: 'GO' };\nexport default Ev;")
        for passing, clause, name in [
            ("export * as all from './names';", "{ all }", "all.Ev.Go"),
            ("import * as all from './names'; export { all };", "* as outer", "outer.all.go"),
            ("export { default as Event } from './names';", "{ Event }", "Event.Go"),
            ("import { Ev } from './names'; export default Ev;", "Event", "Event.Go"),
            ("export * from './index'; export * from './names';", "* as all", "({ ...all }).go"),
        ]:
            with self.subTest(passing):
                self.write("app/src/index.ts", passing)
                self.expect_found(".", clause=clause, name=name)

    def test_a_whole_module_holds_the_actions(self) -> None:
        self.write("actions.js", "import { assign } from 'xstate';\nexport const bump = assign({ n: 1 });")
        self.write("m.js", """import { createMachine } from 'xstate';
            import * as actions from './actions.js';
            createMachine({ context: { n: 0 }, on: { GO: { actions: 'bump' } } }, { actions });""")
        self.call("reach", "n == 1", "m.js")
        self.call("assert", "always n <= 1", "m.js")

    def test_a_change_is_found_behind_aliases_and_barrels(self) -> None:
        self.manifest("tsconfig.json", compilerOptions={"paths": {"@/*": ["./*"]}})
        self.write("limits.ts", "export const limits = { open: false };")
        self.write("barrel.ts", "export * from './renamed';")
        self.write("renamed.ts", "export { limits as settings } from '@/limits';\nexport * as all from './limits';")
        self.write("m.ts", """import { createMachine } from 'xstate';
            import { limits } from './limits';
            import '@/admin';
            createMachine({ initial: 'a', states: {
              a: { on: { GO: { guard: () => limits.open, target: 'b' } } }, b: {} } });""")
        for admin, exits in [("import { settings } from '@/barrel';\nconsole.log(settings);", 1),
                             ("import { settings } from '@/barrel';\nsettings.open = true;", 0),
                             ("import { all } from './barrel';\nall.limits.open = true;", 0),
                             ("import * as barrel from './barrel';\nbarrel.settings.open = true;", 0)]:
            with self.subTest(admin):
                self.write("admin.ts", admin)
                self.call("reach", "b", "m.ts", exits=exits)


class Listing(ProgramTest):
    def test_an_xml_chart_is_no_report_to_overwrite(self) -> None:
        self.write("chart.xml", "<scxml><state id='a'/></scxml>")
        self.write("other.xml", "<scxml><state id='a'/></scxml>")
        for _ in range(2):
            self.call("lint", "chart.xml", "--junit", "report.xml")
        self.assertIn("--junit", self.refusal("lint", "chart.xml", "--junit", "other.xml"))


if __name__ == "__main__":
    unittest.main()
