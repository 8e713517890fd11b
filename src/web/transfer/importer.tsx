import { useState } from 'preact/hooks';
import type { ImportReport, Progress } from '../../transfer/schemas.ts';
import { problemOf } from '../lib/api.ts';
import { formatNumber, plural } from '../lib/format.ts';
import { markChanged } from '../lib/load.ts';
import { useDomainChoices } from '../links/domain-choices.ts';
import { FileDrop, LineProblems } from '../ui/files.tsx';
import { Form, Input, Select, Submit, type Choices, type Values } from '../ui/form.tsx';
import { Notice } from '../ui/states.tsx';
import { sendImport } from './send-import.ts';

/** How the server is to read the file. */
type Reading = { map?: string[]; date_order?: string; tz?: string };

interface Run {
  file: File;
  reading: Reading;
  dryRun: boolean;
  progress?: Progress;
  report?: ImportReport;
  error?: Error;
}

const DATE_ORDERS: Choices = [
  ['', 'Work it out'],
  ['dmy', 'Day first: 31/12/2030'],
  ['mdy', 'Month first: 12/31/2030'],
];

const isShownByField = (error: Error) => ['date_order', 'tz'].includes(problemOf(error)?.field ?? '');

function Working({ run: { dryRun, progress } }: { run: Run }) {
  return (
    <label class="field">
      <span>
        {dryRun ? 'Checking' : 'Importing'}
        {progress ? ` ${formatNumber(progress.done)} of ${formatNumber(progress.total)}` : '…'}
      </span>
      {progress ? <progress value={progress.done} max={progress.total} /> : <progress />}
    </label>
  );
}

function Report({ report }: { report: ImportReport }) {
  const { dry_run, format, created, skipped, failed, notes, problems } = report;
  const counts = dry_run
    ? { 'To create': created, 'To skip': skipped, Faulty: failed }
    : { Created: created, Skipped: skipped, Failed: failed };
  return (
    <>
      {dry_run ? (
        <p role="status">
          <strong>Preview.</strong> Format: {format}. Nothing is changed yet.
        </p>
      ) : (
        <Notice tone={failed > 0 ? 'warn' : 'good'}>
          <span role="status">Imported {plural(created, 'link')}.</span> <a href="app">Show your links</a>
        </Notice>
      )}
      <div class="card figures three">
        {Object.entries(counts).map(([name, count]) => (
          <div>
            <span class="name">{name}</span>
            <strong>{formatNumber(count)}</strong>
          </div>
        ))}
      </div>
      {notes.map((note) => (
        <p class="hint">{note}</p>
      ))}
      <LineProblems problems={problems} />
    </>
  );
}

interface ReadingProps {
  /** The file's hosts that are no domain here. */
  hosts: string[];
  error?: Error;
  hidden: boolean;
  onSubmit: (reading: Reading) => Promise<void>;
}

function ReadingForm({ hosts, error, hidden, onSubmit }: ReadingProps) {
  const domains = useDomainChoices();
  const errorIn = (field: string) => (problemOf(error)?.field === field ? error!.message : undefined);
  const submit = (values: Values) =>
    onSubmit({
      map: hosts.map((host) => `${host}=${values.text(`host ${host}`)}`),
      date_order: values.text('date_order'),
      tz: values.text('tz').trim(),
    });
  return (
    <details open={error !== undefined} hidden={hidden}>
      <summary>How to read this file</summary>
      <Form onSubmit={submit}>
        {hosts.map((host) => (
          <Select key={host} name={`host ${host}`} label={`Put the links of ${host} on`} choices={domains} />
        ))}
        <div class="pair">
          <Select name="date_order" label="Dates" choices={DATE_ORDERS} error={errorIn('date_order')} />
          <Input
            name="tz"
            label="Time zone"
            placeholder="UTC"
            error={errorIn('tz')}
            hint="For times that name none, such as Europe/Paris."
          />
        </div>
        <div class="actions">
          <Submit>Preview again</Submit>
        </div>
      </Form>
    </details>
  );
}

export function Importer() {
  const [run, setRun] = useState<Run>();
  const [hosts, setHosts] = useState<string[]>([]);
  const isWorking = run !== undefined && !run.report && !run.error;

  async function start(file: File, reading: Reading, dryRun: boolean) {
    const show = (state: Partial<Run>) => setRun({ file, reading, dryRun, ...state });
    show({});
    try {
      show({ report: await sendImport(file, { ...reading, dry_run: dryRun }, (progress) => show({ progress })) });
    } catch (error) {
      const unmapped = problemOf(error)?.hosts as string[] | undefined;
      if (unmapped) setHosts(unmapped);
      show({ error: error as Error });
    }
    if (!dryRun) markChanged();
  }

  function preview(file: File) {
    setHosts([]);
    void start(file, {}, true);
  }

  return (
    <>
      <FileDrop about="You see a preview before anything changes" disabled={isWorking} onFile={preview} />
      {isWorking && <Working run={run} />}
      {run?.error && !isShownByField(run.error) && <Notice tone="bad">{run.error.message}</Notice>}
      {run?.report && <Report report={run.report} />}
      {run?.report?.dry_run && run.report.created > 0 && (
        <div class="actions">
          <button class="button primary" onClick={() => void start(run.file, run.reading, false)}>
            Import {plural(run.report.created, 'link')}
          </button>
        </div>
      )}
      {run?.dryRun && (
        <ReadingForm
          key={run.file}
          hosts={hosts}
          error={run.error}
          hidden={isWorking}
          onSubmit={(reading) => start(run.file, reading, true)}
        />
      )}
    </>
  );
}
